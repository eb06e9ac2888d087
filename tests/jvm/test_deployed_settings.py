"""The Java in a reply's `deploy` compiles, and builds the pool that was simulated."""

import subprocess

import pytest
from harness import Server

WORKLOAD = {"tasks": [{"atMillis": 0, "durationMillis": 1}]}
POLICIES = {
    "ABORT": "AbortPolicy",
    "DISCARD": "DiscardPolicy",
    "DISCARD_OLDEST": "DiscardOldestPolicy",
    "CALLER_RUNS": "CallerRunsPolicy",
}
IMPORTS = {
    "JDK": "",
    "TOMCAT": """import org.apache.tomcat.util.threads.TaskQueue;
        import org.apache.tomcat.util.threads.ThreadPoolExecutor;""",
}
DESCRIBE = """System.out.println(executor.getCorePoolSize() + " " + executor.getMaximumPoolSize()
    + " " + executor.getKeepAliveTime(TimeUnit.MICROSECONDS) + " " + queue.remainingCapacity()
    + " " + executor.getRejectedExecutionHandler().getClass().getSimpleName()
    + " " + executor.allowsCoreThreadTimeOut());
    executor.shutdown();"""


def pools(model):
    capacities = [-1, 0 if model == "JDK" else 1, 7, 100]
    for n, (policy, capacity) in enumerate(zip(POLICIES, capacities)):
        yield {
            "model": model,
            "corePoolSize": n,
            "maximumPoolSize": 8,
            "keepAliveMillis": [60_000, 1.5][n // 2],
            "queueCapacity": capacity,
            "rejectionPolicy": policy,
            "allowCoreThreadTimeOut": n % 2 == 1,
        }


def described(pool):
    capacity = pool["queueCapacity"] if pool["queueCapacity"] >= 0 else 2**31 - 1
    return (
        f"{pool['corePoolSize']} 8 {round(1000 * pool['keepAliveMillis'])} {capacity} "
        f"{POLICIES[pool['rejectionPolicy']]} {str(pool['allowCoreThreadTimeOut']).lower()}"
    )


@pytest.mark.parametrize("model", IMPORTS)
def test_the_java_builds_the_simulated_pool(model, tmp_path):
    blocks = ""
    with Server() as server:
        for pool in pools(model):
            reply = server.client().post("/simulations", {"pool": pool, "workload": WORKLOAD}).ok()
            [text] = [item["text"] for item in reply["deploy"] if item["title"] == "Java"]
            blocks += f"{{\n{text}\n{DESCRIBE}\n}}\n"
    source = tmp_path / "Deployed.java"
    source.write_text(
        f"import java.util.concurrent.*;\n{IMPORTS[model]}\n"
        f"class Deployed {{ public static void main(String[] arguments) {{\n{blocks}}} }}"
    )
    java = subprocess.run(["java", source], capture_output=True, text=True, timeout=120)
    assert java.stdout.splitlines() == [described(pool) for pool in pools(model)], java.stderr
