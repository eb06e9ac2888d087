"""Which form of reply an Accept header chooses."""

import pytest

from simulating import listed

JSON, CSV, STREAM = "application/json", "text/csv", "text/event-stream"


@pytest.mark.parametrize(
    "accept, chosen",
    [
        ("*/*", JSON),
        ("text/html", JSON),
        ("text/*", CSV),
        ("TEXT/CSV; charset=utf-8", CSV),
        ("text/csv, */*", CSV),
        ("text/*, */*", JSON),
        ("text/csv;q=0.5, */*", JSON),
        ("text/csv;q=0.5, application/*;q=0.6", JSON),
        ("text/csv;q=0.5, application/json;q=0.4, */*", CSV),
        ("application/json;q=0, */*", CSV),
        ("application/json;q=0.9, */*", JSON),
        ("text/*, text/csv;q=0", JSON),
        ("text/csv-schema, text/event-streams", JSON),
        ("text/csv;seq=0", CSV),
        ("text/event-stream, text/csv", STREAM),
        ("text/event-stream;q=0.1, text/csv", CSV),
        ("text/event-stream;q=0.1, */*", JSON),
    ],
)
def test_the_most_specific_range_gives_each_form_its_weight(api, accept, chosen):
    body = {"pool": {"corePoolSize": 1}, "workload": listed((0, 1))}
    reply = api.post("/simulations", body, {"Accept": accept})
    assert (reply.status, reply.headers.get_content_type()) == (200, chosen), reply


def test_a_wildcard_never_starts_a_stream(demo):
    assert demo.get("/events", headers={"Accept": "text/*"}).ok()["next"] == 3
