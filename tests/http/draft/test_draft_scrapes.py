"""What a draft makes of Spring Boot's metrics, and what it refuses."""

import pytest
import yaml
from drafting import codes, draft, guessed, http_series, pool_series, process_series, rates
from drafting import refusal, run

# In 100 s: 5,000 requests of 100 ms, each with a connection for 60 ms and a core for 10 ms.
BEFORE = pool_series(1000, 99) + http_series("/a", 1000, 900) + process_series(500, 70)
TRAFFIC = http_series("/a", 6000, 1400)
POOL = pool_series(6000, 396.5)
PROCESS = process_series(600, 120)
AFTER = POOL + TRAFFIC + PROCESS


def in_use(api, reply):
    result = run(api, reply)
    scenario = reply["scenario"]
    return {
        name: result[section][name]["utilization"] * station[size]
        for section, size in (("resources", "size"), ("cpus", "cores"))
        for name, station in scenario.get(section, {}).items()
    }


def test_two_scrapes_give_their_difference(api):
    reply = draft(api, BEFORE + AFTER)
    assert yaml.safe_load(reply["yaml"]) == reply["scenario"]
    assert rates(reply) == {"get-a": 50} and codes(reply) == []
    assert in_use(api, reply) == pytest.approx({"db": 3, "app": 0.5}, rel=0.02)
    assert "10 connections would be full at about 167 requests" in reply["summary"]
    assert [path for path in guessed(reply) if path.startswith("tasks")] == [
        "tasks.get-a.steps[0].computeMillis"
    ]


@pytest.mark.parametrize(
    "text",
    [
        AFTER + BEFORE,
        ("\ufeff" + BEFORE + "\ufeff" + AFTER).replace("\n", "\r\n"),
        (BEFORE + AFTER).replace('"}', '",}').strip(),
        (BEFORE + AFTER).replace("\n", " 1700000000000\n"),
        BEFORE + "# EOF\n\n" + AFTER.replace("} 6000\n", '} 6.0E3 # {trace_id="a"} 1\n'),
        BEFORE + PROCESS + TRAFFIC + POOL,
        'other{a="}\\"{",b=""} NaN\n' * 60000 + BEFORE + AFTER,
    ],
    ids=["swapped", "windows", "commas", "times", "exemplars", "reordered", "in pieces"],
)
def test_other_forms_read_the_same(api, text):
    assert draft(api, text) == draft(api, BEFORE + AFTER)


def test_a_series_that_is_new_in_the_second_scrape_counts_from_zero(api):
    new = http_series("/new", 1000, 10)
    for text in (new + AFTER, AFTER + new):
        assert rates(draft(api, BEFORE + text)) == {"get-a": 50, "get-new": 10}
    assert rates(draft(api, process_series(500) + new + process_series(600))) == {"get-new": 10}


def test_statuses_add_up_and_monitoring_is_left_out(api):
    more = http_series("/a", 500, 1, status=503) + http_series("/api/metrics", 100, 1)
    more += "".join(http_series(uri, 900, 9) for uri in ("/metrics", "/actuator/health"))
    reply = draft(api, BEFORE + AFTER + more)
    assert rates(reply) == {"get-a": 55, "get-api-metrics": 1}
    assert codes(reply) == ["FAILED_ROWS"] and "monitoring" in reply["summary"]


def test_one_scrape_is_a_warning_and_its_cpu_time_a_guess(api):
    reply = draft(api, AFTER)
    assert rates(reply) == {"get-a": 10} and codes(reply) == ["ONE_SCRAPE"]
    assert "tasks.get-a.steps[0].share" in guessed(reply)
    from_start_up = draft(api, http_series("/a", 1000, 6) + process_series(600, 59))
    assert "UNEXPLAINED_TIME" in codes(from_start_up)
    assert list(from_start_up["scenario"]["tasks"]) == ["get-a"]


def test_a_restart_is_seen_although_every_total_rose(api):
    later = POOL + TRAFFIC + process_series(600, 120, started=1.8e9)
    gone = http_series("/gone", 9000, 90)
    for text in (gone + BEFORE + later, later + BEFORE + gone):
        reply = draft(api, text)
        assert codes(reply) == ["RESTARTED", "ONE_SCRAPE"]
        del reply["scenario"]["warnings"]["RESTARTED"]
        assert reply["scenario"] == draft(api, later)["scenario"]


def test_connection_time_that_requests_do_not_explain_is_kept(api):
    reply = draft(api, BEFORE + pool_series(6000, 896.5) + TRAFFIC + PROCESS)
    assert codes(reply) == ["UNEXPLAINED_TIME"] and "tasks.background" in guessed(reply)
    assert in_use(api, reply)["db"] == pytest.approx(8, rel=0.02)


def test_cpu_time_that_requests_do_not_explain_is_kept(api):
    reply = draft(
        api, process_series(500, 0) + http_series("/a", 5000, 10) + process_series(600, 50)
    )
    assert "UNEXPLAINED_TIME" in codes(reply)
    assert in_use(api, reply) == pytest.approx({"app": 0.5}, rel=0.02)


def test_holds_under_a_millisecond_are_not_lost(api):
    reply = draft(api, pool_series(50000, 0) + http_series("/a", 5000, 50) + process_series(100))
    assert in_use(api, reply) == pytest.approx({"db": 0.25}, rel=0.02)
    assert "tasks.get-a.steps[1].steps[0].share" in guessed(reply)


def test_each_used_pool_is_a_resource_and_the_fullest_is_db(api):
    more = pool_series(1000, 99.5, size=2, pool="replica") + pool_series(0, 0, pool="idle")
    reply = draft(api, BEFORE + AFTER + more)
    assert in_use(api, reply) == pytest.approx({"db": 1, "db-2": 3, "app": 0.5}, rel=0.02)
    assert "db:  # replica" in reply["yaml"]


def test_time_outs_for_connections_are_a_warning(api):
    reply = draft(api, BEFORE + pool_series(6000, 396.5, timeouts=7) + TRAFFIC + PROCESS)
    assert codes(reply) == ["RECORDED_WAITING"] and "7" in reply["warnings"][0]["detail"]


@pytest.mark.parametrize("measured, expected", [(50, 50), (-1, 200), ("NaN", 200)])
def test_threads_are_measured_where_tomcat_shows_them(api, measured, expected):
    reply = draft(
        api, BEFORE + AFTER + f'tomcat_threads_config_max_threads{{name="a"}} {measured}\n'
    )
    assert reply["scenario"]["pools"]["http"]["maximumPoolSize"] == expected
    assert ("pools.http.maximumPoolSize" in guessed(reply)) == (expected == 200)


def test_options_replace_what_was_measured(api):
    reply = draft(api, BEFORE + AFTER, connections=20, connectionShare=0.2, cores=1.5)
    assert reply["scenario"]["resources"]["db"]["size"] == 20
    assert reply["scenario"]["cpus"]["app"]["cores"] == 1.5
    assert in_use(api, reply) == pytest.approx({"db": 1, "app": 0.5}, rel=0.03)


@pytest.mark.parametrize(
    "buckets, distribution",
    [
        ([(0.1, 4500), (0.5, 4990), ("+Inf", 5000)], "HISTOGRAM"),
        ([(0.1, 4500), (0.5, 100), ("+Inf", 5000)], "LOGNORMAL"),
        ([(1, 0), (2, 5000), ("+Inf", 5000)], "LOGNORMAL"),
        ([("+Inf", 5000)], "LOGNORMAL"),
    ],
)
def test_wide_or_impossible_buckets_leave_a_guess_with_the_right_mean(api, buckets, distribution):
    reply = draft(api, http_series("/a", 5000, 200, buckets=buckets) + process_series(100))
    assert (
        reply["scenario"]["tasks"]["get-a"]["steps"][0]["waitMillis"]["distribution"]
        == distribution
    )
    assert "tasks.get-a.steps[0].waitMillis" in guessed(reply)
    mean = run(api, reply)["sources"]["get-a"]["responseMillis"]["mean"]
    assert mean == pytest.approx(40, rel=0.03)


REFUSALS = {
    "given twice": AFTER + AFTER,
    "over two scrapes": BEFORE + AFTER + AFTER,
    "no traffic in the 100 s": BEFORE + BEFORE.replace("seconds 500", "seconds 600"),
    "except for monitoring": http_series("/actuator/prometheus", 5, 1) + PROCESS,
    "no http_server_requests_seconds_count": "# HELP go_threads Threads.\ngo_threads 7\n",
    "no process_uptime_seconds": POOL + TRAFFIC,
    "of 2 processes": AFTER + 'process_uptime_seconds{pod="b"} 5\n',
    "can only grow": BEFORE + POOL + http_series("/a", 999, 1400) + PROCESS,
    "cut short or filtered": BEFORE + POOL + TRAFFIC,
    "only one of the two": BEFORE + POOL + PROCESS,
    "is not a metric": BEFORE + AFTER + 'http_server_requests_seconds_count{uri="/a',
    "no real total": http_series("/a", -5, 1) + PROCESS,
    "took 0 s in all": http_series("/a", 50, 0) + PROCESS,
    "10 connections, and 39 were in use": BEFORE + pool_series(6000, 3996.5) + TRAFFIC + PROCESS,
    "4 cores, and used 9": BEFORE + POOL + TRAFFIC + process_series(600, 970),
    "2 threads, and 5 requests": BEFORE + AFTER + "jetty_threads_config_max 2\n",
    "exposure.include": '{"timestamp":1,"status":404,"error":"","path":"/actuator/prometheus"}',
    "--data-binary": (BEFORE + AFTER).replace("\n", ""),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(api, cause):
    assert cause in refusal(api, REFUSALS[cause])


def test_a_bad_line_has_its_number(api):
    reply = api.post("/scenarios/draft", AFTER + "system_cpu_usage 0,5\n")
    assert reply.json["line"] == AFTER.count("\n") + 1


def test_the_options_of_a_trace_are_refused(api):
    assert "these are metrics" in refusal(api, AFTER, "durationUnit", durationUnit="ms")
