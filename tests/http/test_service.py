"""Health, the embedded files and metrics."""

import re

import pytest
from building import submit

from harness import contract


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


@pytest.mark.parametrize("name", ["none.js", "..%2FMakefile", "../Makefile", "chart.js%00"])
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
