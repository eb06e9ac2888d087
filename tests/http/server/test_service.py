"""Health, the embedded files and metrics."""

import re

import pytest
from building import submit

from harness import contract, wait_until


def samples(reply):
    assert reply.status == 200
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    pairs = (line.rpartition(" ") for line in reply.text.splitlines() if not line.startswith("#"))
    return {name: float(value) for name, _, value in pairs}


def test_health_names_the_release(api):
    release = contract.DOCUMENT["info"]["version"]
    assert api.get("/healthz").ok() == {"status": "ok", "version": release}


def test_the_served_openapi_document_is_the_projects(api):
    assert api.get("/openapi.yaml").body == (contract.ROOT / "openapi.yaml").read_bytes()


def test_the_dashboard_and_the_files_that_it_names_are_served(api):
    page = api.get("/")
    assert (page.status, page.headers.get_content_type()) == (200, "text/html")
    names = re.findall(r'(?:src|href)="\.?/?(assets/[^"]+)"', page.text)
    assert names
    for name in names:
        assert api.get("/" + name).status == 200


def test_each_file_of_the_dashboard_is_served_at_its_path(api):
    web = contract.ROOT / "server/web"
    files = [file for file in web.rglob("*.*") if file.suffix in (".js", ".css", ".svg")]
    assert files
    for file in files:
        assert api.get(f"/assets/{file.relative_to(web)}").body == file.read_bytes()


def test_each_example_scenario_is_served(api):
    files = list(contract.ROOT.glob("docs/scenarios/*.yaml"))
    assert files
    for file in files:
        assert api.get(f"/assets/examples/{file.name}").body == file.read_bytes()


@pytest.mark.parametrize(
    "name", ["none.js", "home/dom.js", "..%2FMakefile", "../Makefile", "chart.js%00"]
)
def test_no_other_file_is_served(api, name):
    api.get("/assets/" + name).problem(404, "NOT_FOUND")


@pytest.mark.parametrize("path", ["/healthz", "/openapi.yaml", "/assets/chart.js"])
def test_head_tells_the_length(api, path):
    assert api.head(path).headers["Content-Length"] == str(len(api.get(path).body))


def test_a_pool_is_measured_under_micrometers_names(create):
    executor = create(model="JDK", corePoolSize=2, maximumPoolSize=4, queueCapacity=3)
    executor.batch(*(submit(f"t{number}", 1 + 9 * (number > 0)) for number in range(12)))
    executor.step()
    measured = samples(executor.get("/metrics"))
    expected = {
        "executor_pool_size_threads": 4,
        "executor_pool_core_threads": 2,
        "executor_pool_max_threads": 4,
        "executor_active_threads": 4,
        "executor_queued_tasks": 2,
        "executor_queue_remaining_tasks": 1,
        "executor_completed_tasks_total": 1,
        "executor_rejected_tasks_total": 5,
    }
    assert {name: measured[f'{name}{{name="{executor.id}"}}'] for name in expected} == expected


def test_the_server_counts_requests_by_operation_and_status(start_server):
    client = start_server().client()
    executor = client.create("a")
    for _ in range(3):
        executor.step()
    executor.post("/step", "{").problem(400, "MALFORMED")
    measured = samples(client.get("/metrics"))
    assert {name: n for name, n in measured.items() if name.startswith("steppool_requests_")} == {
        'steppool_requests_total{operation="putExecutor",status="201"}': 1,
        'steppool_requests_total{operation="step",status="200"}': 3,
        'steppool_requests_total{operation="step",status="400"}': 1,
    }
    latency = "steppool_request_duration_seconds"
    step_buckets = f'{latency}_bucket{{operation="step"'
    buckets = [n for name, n in measured.items() if name.startswith(step_buckets)]
    assert buckets == sorted(buckets) and buckets[-1] == 4
    assert measured[f'{latency}_count{{operation="step"}}'] == 4
    assert measured[f'{latency}_sum{{operation="step"}}'] > 0


def test_what_clients_send_never_becomes_a_label(start_server):
    client = start_server().client()
    client.get("/secret-path").problem(404, "NOT_FOUND")
    client.get("/executors/secret-id").problem(404, "NOT_FOUND")
    assert "secret" not in client.get("/metrics").text


def test_the_gauges_follow_executors_memory_and_waiters(start_server):
    client = start_server("--max-memory", "64M").client()

    def gauge(name):
        return samples(client.get("/metrics"))["steppool_" + name]

    client.create("small")
    before = gauge("memory_bytes")
    large = client.create("large", commands=[submit(f"{number:0100}") for number in range(5000)])
    assert (gauge("executors"), gauge("memory_limit_bytes")) == (2, 64 << 20)
    assert gauge("memory_bytes") > before + 5000 * 100
    with large.stream(after=5000) as stream:
        stream.through("version")
        assert gauge("waiters") == 1
        large.delete().ok(204)
        stream.through("deleted")
    assert gauge("executors") == 1
    wait_until(lambda: gauge("waiters") == 0 and gauge("memory_bytes") < before + 100_000)


def test_commits_are_counted(start_server, tmp_path):
    client = start_server("--data", tmp_path / "steppool.db").client()
    executor = client.create("a")
    before = samples(client.get("/metrics"))["steppool_commits_total"]
    executor.step()
    executor.state()
    assert samples(client.get("/metrics"))["steppool_commits_total"] == before + 1
