"""Each example tells the story in its comment, and has the cure that it names."""

import pytest
from scenarios import EXAMPLES, ask, codes, cure_of, run_of

# The bottleneck, words of the summary, and a warning.
STORIES = {
    "caller-runs": ("pools.workers", "run on their callers", "OVERLOADED"),
    "full-cpu": ("cpus.app", "More threads will not help", None),
    "more-threads-than-connections": ("resources.db", "More threads will not help", None),
    "nested-tasks": ("pools.workers", "The service deadlocks", "DEADLOCK"),
    "pool-locking": ("resources.db", "only time-outs free them", "CAN_DEADLOCK"),
    "retry-storm": ("resources.db", "The service never recovers", "NEVER_RECOVERS"),
    "slow-neighbour": ("pools.http", "wait for resources.partner", None),
    "virtual-threads": ("resources.db", "callers that have left", None),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_misses_for_the_reason_that_it_gives(api, name):
    bottleneck, words, warning = STORIES[name]
    reply = ask(api, "run", EXAMPLES[name])
    [run] = reply["runs"]
    assert (run["meetsObjective"], run["bottleneck"]) == (False, bottleneck)
    assert words in reply["summary"]
    assert warning in codes(reply) if warning else codes(reply) == []


@pytest.mark.parametrize("name", EXAMPLES)
def test_its_cure_works(api, name):
    run = run_of(api, EXAMPLES[name], cure_of(EXAMPLES[name]))
    assert run["meetsObjective"] and not {"CAN_DEADLOCK", "UNUSED_PART"} & set(codes(run))


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.numerical
def test_the_best_remedy_holds_on_fresh_seeds(api, name):
    best = ask(api, "remedies", EXAMPLES[name])["remedies"][0]
    assert best["holdsOnOtherSeeds"] and "CAN_DEADLOCK" not in codes(best["run"])
    for seed in (71, 72):
        assert run_of(api, EXAMPLES[name], best["settings"] | {"seed": seed})["meetsObjective"]


def test_the_storm_outlasts_its_incident(api):
    run = run_of(api, EXAMPLES["retry-storm"], {"replications": 1}, series=12)
    assert run["recoverySeconds"] is None and run["wastedFraction"] > 0.85
    assert run["sources"]["web"]["failedFraction"] == pytest.approx(0.75, abs=0.02)
    calm = run_of(api, EXAMPLES["retry-storm"], {"replications": 1, "incidents": []})
    assert calm["meetsObjective"] and calm["recoverySeconds"] == 0
