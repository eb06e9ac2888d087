"""What any installed copy must be able to do."""


def run_main_job(client):
    demo = client.create("demo", corePoolSize=1, threads=["a"])
    assert demo.submit("t1", 2)["result"] == "STARTED:a"
    assert demo.submit("t2", 1)["result"] == "QUEUED"
    assert demo.step(steps=2)["result"] == ["COMPLETED:a:t1", "STARTED:a:t2"]
    check_main_job_is_kept(client)
    assert "openapi: 3.1" in client.get("/openapi.yaml").text
    assert "<title>" in client.get("/").text
    assert "Chart.js" in client.get("/assets/chart.js").text
    scenario = client.get("/assets/examples/retry-storm.yaml").text
    assert "never recovers" in client.post("/scenarios/run", scenario).ok()["summary"]


def check_main_job_is_kept(client):
    state = client.get("/executors/demo/state").ok()
    assert state["result"] == ["EXECUTOR:RUNNING", "THREAD:a:RUNNING:t2:1"]
