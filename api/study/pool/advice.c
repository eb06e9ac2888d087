#include "api/study/pool/advice.h"

#include <inttypes.h>
#include <stdio.h>

#include "api/base/json_writer.h"
#include "api/study/pool/metrics.h"

enum { SENTENCES_SIZE = 512 };

static bool falls_behind(const Search *search) {
    return search_lasting_threads(search) > (double)search->meeting_threads;
}

static void write_size_to_deploy(Buffer *out, const Study *study) {
    const Search *given = &study->searches[SEARCH_AS_GIVEN];
    const Search *slower = &study->searches[SEARCH_IF_SLOWER];
    if (given->meeting_threads == 0 || slower->meeting_threads == 0) {
        return;
    }
    char advice[SENTENCES_SIZE];
    if (falls_behind(slower)) {
        snprintf(advice, sizeof advice,
                 "A size of %" PRId64 " is no safe choice for traffic that lasts. Keeping up takes "
                 "a size of at least %.15g, or %.15g when every task takes 25%% longer.",
                 slower->meeting_threads, search_lasting_threads(given),
                 search_lasting_threads(slower));
    } else {
        snprintf(advice, sizeof advice,
                 "The size to deploy is %" PRId64 ", which still meets the objective when every "
                 "task takes 25%% longer.",
                 slower->meeting_threads);
    }
    json_write_string(out, NULL, advice);
}

static void describe_violation(char detail[SENTENCES_SIZE], const Search *search) {
    const RunResult *run = &search->missing;
    const Objective *objective = &search->objective;
    // Rounded up, so that it still reads as above its limit.
    double shown_load = ceil(100 * demand_offered_load(&run->demand)) / 100;
    const struct {
        const char *name;
        double found;
        double limit;
    } limits[] = {
        [VIOLATION_OVERLOADED] = {"the offered load", shown_load, (double)search->missing_threads},
        [VIOLATION_LOST_FRACTION] = {"lostFraction", run_unserved_fraction(run),
                                     objective->lost_fraction},
        [VIOLATION_P99_WAIT] = {"p99WaitMillis", to_millis(run->wait.p99_micros),
                                objective->p99_wait_millis},
        [VIOLATION_MEAN_WAIT] = {"meanWaitMillis", run->wait.mean_millis,
                                 objective->mean_wait_millis},
        [VIOLATION_P99_RESPONSE] = {"p99ResponseMillis", to_millis(run->response.p99_micros),
                                    objective->p99_response_millis},
    };
    Violation violation = objective_judge(objective, run);
    bool is_ample = run->demand.peak_concurrency <= search->missing_threads;
    snprintf(
        detail, SENTENCES_SIZE,
        "%s size meets the objective. At a size of %" PRId64 ", %s, %s is %.10g, which is above "
        "%.10g.%s",
        search->run_config.scale.slower ? "If tasks take 25% longer, no" : "No",
        search->missing_threads, is_ample ? "where no task waits" : "the most that sizing tries",
        limits[violation].name, limits[violation].found, limits[violation].limit,
        is_ample ? " The tasks themselves take that long, so more threads cannot help." : "");
}

void advice_write_reason(Buffer *out, const Study *study) {
    for (size_t i = 0; i < SEARCH_COUNT; i++) {
        if (study->searches[i].meeting_threads == 0) {
            char detail[SENTENCES_SIZE];
            describe_violation(detail, &study->searches[i]);
            json_write_string(out, "reason", detail);
            return;
        }
    }
}

static bool scales_load(const Study *study) {
    for (size_t i = 0; i < study->run_count; i++) {
        if (study->run_configs[i].scale.load_factor != 1) {
            return true;
        }
    }
    return false;
}

void advice_write_assumptions(Buffer *out, const Plan *plan) {
    const Study *study = &plan->study;
    json_begin_array(out, "assumptions");
    json_write_string(
        out, NULL, "Durations do not depend on load: no CPU, lock or database limit is modelled.");
    json_write_string(out, NULL,
                      "Arrivals do not depend on the pool: callers neither slow down nor retry.");
    json_write_string(out, NULL, "Starting a thread and handing it a task take no time.");
    if (study->workload.recording.count == 0) {
        json_write_string(
            out, NULL,
            "The traffic is one sample of the given distributions; real traffic is often "
            "burstier. Other seeds show how much is chance.");
    } else if (scales_load(study)) {
        json_write_string(
            out, NULL,
            "loadFactor repeats each task within a second of itself, so bursts grow in "
            "proportion; a fraction picks tasks at random.");
    }
    if (study->kind == STUDY_SIZING) {
        json_write_string(
            out, NULL,
            "The pool has one size: corePoolSize equals maximumPoolSize. A task that ran on "
            "its caller counts against the objective's lostFraction.");
        write_size_to_deploy(out, study);
    }
    json_end_array(out);
}
