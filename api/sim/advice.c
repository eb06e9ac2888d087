#include "api/sim/advice.h"

#include <inttypes.h>
#include <stdio.h>

#include "api/json/writer.h"
#include "api/sim/figures.h"

enum { SENTENCES_SIZE = 512 };

// For a search that found a size. Above that size if it would fall behind lasting traffic.
static double threads_to_keep_up(const Search *search) {
    double least = result_is_overloaded(&search->meeting) ? (double)search->meeting_threads + 1 : 1;
    return fmax(demand_lasting_threads(&search->meeting.demand), least);
}

static bool falls_behind(const Search *search) {
    return threads_to_keep_up(search) > (double)search->meeting_threads;
}

void put_advice(Text *out, const Study *study) {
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
                 slower->meeting_threads, threads_to_keep_up(given), threads_to_keep_up(slower));
    } else {
        snprintf(advice, sizeof advice,
                 "The size to deploy is %" PRId64 ", which still meets the objective when every "
                 "task takes 25%% longer.",
                 slower->meeting_threads);
    }
    put_string(out, NULL, advice);
}

// In the long run, an overloaded pool turns away the share of the load that it has no threads for.
static bool passes_by_queueing(const Search *search) {
    if (search->meeting_threads == 0 || !result_is_overloaded(&search->meeting)) {
        return false;
    }
    double served = (double)search->meeting_threads / demand_offered_load(&search->meeting.demand);
    return 1 - served > search->objective.lost_fraction;
}

static void warn_of_hidden_overload(Warnings *warnings, const Search *search) {
    const RunResult *run = &search->meeting;
    put_warning_printf(
        warnings, "QUEUE_HIDES_OVERLOAD",
        "%s size of %" PRId64 " passes only because the traffic ends before the queue %s, and its "
        "p99 wait is %.15g ms. Traffic that lasts needs at least %.15g threads to keep up. Size "
        "for that with a limit on waits and an unbounded or a shorter queue.",
        search->scenario.scale.slower ? "If tasks take 25% longer, a" : "A",
        search->meeting_threads,
        result_unserved_fraction(run) > 0 ? "has been full for long" : "fills",
        to_millis(run->wait.p99_micros), threads_to_keep_up(search));
}

static bool misses_only_by_overload(const Search *search) {
    return search->meeting_threads > 1 &&
           objective_judge_limits(&search->objective, &search->missing) == MISS_NONE;
}

static void warn_of_lasting_load(Warnings *warnings, const Search *search) {
    put_warning_printf(
        warnings, "LASTING_LOAD_ASSUMED",
        "A size of %" PRId64 " also meets the objective's limits on these tasks. It is ruled out "
        "only because they arrive fast enough to keep %.2f threads busy, so its waits would grow "
        "if the traffic lasted. A one-off batch needs fewer threads: to size for one, give all "
        "tasks the same atMillis, or bound the queue.",
        search->missing_threads, demand_offered_load(&search->missing.demand));
}

void put_sizing_warnings(Warnings *warnings, const Study *study) {
    const Search *given = &study->searches[SEARCH_AS_GIVEN];
    const Search *slower = &study->searches[SEARCH_IF_SLOWER];
    if (passes_by_queueing(given)) {
        warn_of_hidden_overload(warnings, given);
    } else if (passes_by_queueing(slower)) {
        warn_of_hidden_overload(warnings, slower);
    }
    if (misses_only_by_overload(given)) {
        warn_of_lasting_load(warnings, given);
    }
}

static void describe_miss(char detail[SENTENCES_SIZE], const Search *search) {
    const RunResult *run = &search->missing;
    const Objective *objective = &search->objective;
    // Rounded up, so that it still reads as above its limit.
    double shown_load = ceil(100 * demand_offered_load(&run->demand)) / 100;
    const struct {
        const char *name;
        double found;
        double limit;
    } misses[] = {
        [MISS_OVERLOADED] = {"the offered load", shown_load, (double)search->missing_threads},
        [MISS_LOST_FRACTION] = {"lostFraction", result_unserved_fraction(run),
                                objective->lost_fraction},
        [MISS_P99_WAIT] = {"p99WaitMillis", to_millis(run->wait.p99_micros),
                           objective->p99_wait_millis},
        [MISS_MEAN_WAIT] = {"meanWaitMillis", run->wait.mean_millis, objective->mean_wait_millis},
        [MISS_P99_RESPONSE] = {"p99ResponseMillis", to_millis(run->response.p99_micros),
                               objective->p99_response_millis},
    };
    Miss miss = objective_judge(objective, run);
    bool is_ample = run->demand.peak_concurrency <= search->missing_threads;
    snprintf(
        detail, SENTENCES_SIZE,
        "%s size meets the objective. At a size of %" PRId64 ", %s, %s is %.10g, which is above "
        "%.10g.%s",
        search->scenario.scale.slower ? "If tasks take 25% longer, no" : "No",
        search->missing_threads, is_ample ? "where no task waits" : "the most that sizing tries",
        misses[miss].name, misses[miss].found, misses[miss].limit,
        is_ample ? " The tasks themselves take that long, so more threads cannot help." : "");
}

void put_reason(Text *out, const Study *study) {
    for (size_t i = 0; i < SEARCH_COUNT; i++) {
        if (study->searches[i].meeting_threads == 0) {
            char detail[SENTENCES_SIZE];
            describe_miss(detail, &study->searches[i]);
            put_string(out, "reason", detail);
            return;
        }
    }
}
