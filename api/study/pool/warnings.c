#include "api/study/pool/warnings.h"

#include <inttypes.h>

#include "api/study/pool/choice.h"
#include "api/study/pool/metrics.h"

static void warn_of_roomy_queue(Warnings *warnings, const RunResult *result) {
    const Config *config = &result->setup.run_config.config;
    warnings_add(warnings, "MAX_UNREACHABLE",
                 "The pool stops growing at %" PRId64 " of its %" PRId64
                 " threads, because only a full queue adds more, and a queue of %" PRId64
                 " has room for all of this run's tasks (%" PRId64
                 "). Shorten the queue, or raise {{corePoolSize}}.",
                 run_reachable_size(result), config->max_size, config->queue_capacity,
                 result->counters.submitted);
}

static void warn_of_late_growth(Warnings *warnings, const RunResult *result) {
    const Config *config = &result->setup.run_config.config;
    int64_t largest = result->counters.largest_pool_size;
    warnings_add(warnings, "QUEUES_BEFORE_GROWING",
                 "Tasks wait up to %.15g ms, because this pool grows past its core of %" PRId64
                 " only while its queue of %" PRId64 " is full. It reached %" PRId64
                 " of its %" PRId64 " threads, and the queue reached %" PRId64
                 ". Raise {{corePoolSize}}, shorten the queue, or use {{model=TOMCAT}}, which "
                 "grows first.",
                 to_millis(result->wait.max_micros), config->core_size, config->queue_capacity,
                 largest, config->max_size, result->counters.largest_queue_size);
}

static void add_overload_effect(Warnings *warnings, const RunResult *result) {
    const Counters *counters = &result->counters;
    int64_t capacity = result->setup.run_config.config.queue_capacity;
    if (capacity == QUEUE_UNBOUNDED) {
        warnings_append(
            warnings,
            "Waits grow for as long as the traffic lasts, so a longer run would show longer ones.");
    } else if (run_lost(result) > 0) {
        warnings_append(warnings, "For lack of room, %" PRId64 " of %" PRId64 " tasks were %s.",
                        run_lost(result), counters->submitted,
                        counters->events[EVENT_REJECTED] > 0 ? "refused" : "thrown away");
    } else if (counters->events[EVENT_CALLER_RAN] > 0) {
        warnings_append(warnings,
                        "For lack of room, %" PRIu32 " of %" PRId64 " tasks ran on their callers.",
                        counters->events[EVENT_CALLER_RAN], counters->submitted);
    } else {
        warnings_append(warnings,
                        "The queue took the excess, reaching %" PRId64 " of its %" PRId64
                        " places. If the traffic lasts, waits grow until it is full.",
                        counters->largest_queue_size, capacity);
    }
}

static void warn_of_overload(Warnings *warnings, const RunResult *result) {
    warnings_add(
        warnings, "OVERLOADED",
        "The tasks would keep %.2f threads busy on average, and this pool can reach %" PRId64 ". ",
        demand_offered_load(&result->demand), run_reachable_size(result));
    add_overload_effect(warnings, result);
}

static void warn_of_spike(Warnings *warnings, const RunResult *result) {
    const Minute *worst = &result->worst_minute;
    warnings_add(warnings, "SPIKE_HIDDEN",
                 "The overall figures hide a spike. In the minute from %" PRId64
                 " s, tasks waited %.3f ms on average and %.3g%% were lost; over the whole run, "
                 "the p99 wait is %.15g ms and %.3g%% were lost.",
                 worst->start_micros / 1000000,
                 histogram_mean_millis(worst->wait_micros, worst->started),
                 100 * minute_lost_fraction(worst), to_millis(result->wait.p99_micros),
                 100 * run_lost_fraction(result));
}

void study_add_run_warnings(Warnings *warnings, const RunResult *result) {
    const Config *config = &result->setup.run_config.config;
    if (run_reachable_size(result) < config_reachable_size(config)) {
        warn_of_roomy_queue(warnings, result);
    }
    warnings_add_for_config(warnings, config);
    if (run_queues_before_growing(result)) {
        warn_of_late_growth(warnings, result);
    }
    if (run_is_overloaded(result)) {
        warn_of_overload(warnings, result);
    }
    if (run_hides_spike(result)) {
        warn_of_spike(warnings, result);
    }
    if (result->missing_seeds > 0) {
        warnings_add(warnings, "UNSTABLE_ANSWER",
                     "This run meets the objective partly by chance: it misses with %d of the next "
                     "%d seeds. Choose a larger pool, or simulate a longer stretch of traffic.",
                     result->missing_seeds, result->other_seeds);
    }
    if (result->counters.events[EVENT_CALLER_RAN] > 0) {
        warnings_add(warnings, "CALLER_RAN",
                     "%" PRIu32 " of %" PRId64
                     " tasks ran on their callers. The waits and responses leave them out, and so "
                     "does lostFraction; what they cost those callers is not modelled.",
                     result->counters.events[EVENT_CALLER_RAN], result->counters.submitted);
    }
}

static void add_illegal_pool(Warnings *warnings, const Settings *settings, const Config *config) {
    Metrics metrics = metrics_of_pool(config);
    for (size_t axis = 0; axis < POOL_AXES; axis++) {
        if (settings->axes[axis].count > 1) {
            warnings_append(warnings, " {{%s=%s}}", settings_axis_name(axis),
                            metric_format(&metrics.items[axis]).text);
        }
    }
    ConfigViolation violation = config_check(config);
    char rule[RULE_TEMPLATE_SIZE];
    warnings_append(warnings, " ({{%s}} ", settings_axis_name(violation.setting));
    warnings_append_template(warnings, settings_rule_template(violation.rule, rule));
    warnings_append(warnings, ")");
}

static void warn_of_illegal_pools(Warnings *warnings, const Plan *plan) {
    const Sweep *sweep = &plan->sweep;
    warnings_add(warnings, "ILLEGAL_COMBINATIONS",
                 "Left out %zu %s no legal pool:", sweep->illegal_count,
                 sweep->illegal_count == 1 ? "combination that is" : "combinations that are");
    for (size_t i = 0; i < sweep->illegal_count && i < MAX_NAMED_ILLEGAL_POOLS; i++) {
        warnings_append(warnings, "%s", i > 0 ? ";" : "");
        add_illegal_pool(warnings, &plan->settings, &sweep->illegal[i]);
    }
    if (sweep->illegal_count > MAX_NAMED_ILLEGAL_POOLS) {
        warnings_append(warnings, "; and %zu more", sweep->illegal_count - MAX_NAMED_ILLEGAL_POOLS);
    }
    warnings_append(warnings, ".");
}

static bool passes_by_queueing(const Search *search) {
    return search->meeting_threads > 0 &&
           objective_is_outgrown(&search->objective, &search->meeting);
}

static void warn_of_hidden_overload(Warnings *warnings, const Search *search) {
    const RunResult *run = &search->meeting;
    warnings_add(warnings, "QUEUE_HIDES_OVERLOAD",
                 "%s size of %" PRId64
                 " passes only because the traffic ends before the queue %s, and its p99 wait is "
                 "%.15g ms. Traffic that lasts needs at least %.15g threads to keep up. Size for "
                 "that with a limit on waits and an unbounded or a shorter queue.",
                 search->run_config.scale.slower ? "If tasks take 25% longer, a" : "A",
                 search->meeting_threads,
                 run_unserved_fraction(run) > 0 ? "has been full for long" : "fills",
                 to_millis(run->wait.p99_micros), search_lasting_threads(search));
}

static bool misses_only_by_overload(const Search *search) {
    return search->meeting_threads > 1 &&
           objective_judge_limits(&search->objective, &search->missing) == VIOLATION_NONE;
}

static void warn_of_lasting_load(Warnings *warnings, const Search *search) {
    warnings_add(warnings, "LASTING_LOAD_ASSUMED",
                 "A size of %" PRId64
                 " also meets the objective's limits on these tasks. It is ruled out only because "
                 "they arrive fast enough to keep %.2f threads busy, so its waits would grow if "
                 "the traffic lasted. A one-off batch needs fewer threads: to size for one, give "
                 "all tasks the same atMillis, or bound the queue.",
                 search->missing_threads, demand_offered_load(&search->missing.demand));
}

static void add_range(Warnings *warnings, Interval threads) {
    if (isinf(threads.low)) {
        warnings_append(warnings, "no size will do");
    } else if (isinf(threads.high)) {
        warnings_append(warnings, "some need as few as %.15g and for others no size will do",
                        threads.low);
    } else {
        warnings_append(warnings, "they need from %.15g to %.15g threads", threads.low,
                        threads.high);
    }
}

static void warn_of_chance(Warnings *warnings, const Study *study, const SeedRange *range) {
    warnings_add(warnings, "UNSTABLE_ANSWER",
                 "This answer depends on chance. This seed needs a size of %" PRId64
                 ", but among %" PRId64 " seeds ",
                 study->searches[SEARCH_AS_GIVEN].meeting_threads, range->seeds);
    add_range(warnings, range->threads[SEARCH_AS_GIVEN]);
    warnings_append(warnings, ". If tasks take 25%% longer, ");
    add_range(warnings, range->threads[SEARCH_IF_SLOWER]);
    warnings_append(warnings, ". A few long tasks or one short peak decide it: size with more "
                              "traffic, or plan for the top of the range.");
}

static void warn_of_sizing(Warnings *warnings, const Plan *plan) {
    const Study *study = &plan->study;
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
    SeedRange range = choice_of_size(plan).range;
    if (range.is_wide) {
        warn_of_chance(warnings, study, &range);
    }
}

// A share that rests on fewer tasks than this is mostly chance.
enum { ENOUGH_IN_TAIL = 10, ENOUGH_FOR_P99 = 100 * ENOUGH_IN_TAIL };

// All the ways in which a workload is too short share one warning. Starts the next sentence of it.
static void begin_short_trace_sentence(Warnings *warnings, size_t count_before) {
    if (warnings->list.count == count_before) {
        warnings_add(warnings, "SHORT_TRACE", "%s", "");
    } else {
        warnings_append(warnings, " ");
    }
}

// Of the runs that end early, the one whose traffic needs the most threads; NULL if there is none.
static const RunResult *heaviest_early_end(const Study *study) {
    if (study->kind == STUDY_SIZING) {
        const Search *search = &study->searches[SEARCH_AS_GIVEN];
        bool is_early = search->meeting_threads > 0 && run_ends_early(&search->meeting);
        return is_early ? &search->meeting : NULL;
    }
    const RunResult *heaviest = NULL;
    for (size_t i = 0; i < study->run_count; i++) {
        const RunResult *run = &study->runs[i];
        if (run_ends_early(run) && (!heaviest || demand_lasting_threads(&run->demand) >
                                                     demand_lasting_threads(&heaviest->demand))) {
            heaviest = run;
        }
    }
    return heaviest;
}

static void add_early_end(Warnings *warnings, const RunResult *run) {
    const Demand *demand = &run->demand;
    const Scale *scale = &run->setup.run_config.scale;
    warnings_append(warnings,
                    "The traffic ends before the pool and its queue can fill as they would in the "
                    "long run: tasks arrive for %.15g ms and take %.3f ms on average",
                    to_millis(demand->span_micros),
                    histogram_mean_millis(demand->duration_micros, demand->tasks));
    if (scale->load_factor != 1 || scale->duration_factor != 1) {
        warnings_append(warnings, ", at {{loadFactor}} %.15g and {{durationFactor}} %.15g",
                        scale->load_factor, scale->duration_factor);
    }
    warnings_append(warnings, ". If it lasts, it needs a size of at least %.15g.",
                    demand_lasting_threads(demand));
}

// Copies of recorded tasks tell nothing new, and thinning leaves fewer.
static int64_t smallest_sample(const Study *study) {
    double tasks = (double)study->demand.tasks;
    double smallest = study->workload.recording.count > 0 ? tasks : INFINITY;
    for (size_t i = 0; i < study->run_count; i++) {
        smallest = fmin(smallest, tasks * study->run_configs[i].scale.load_factor);
    }
    return llround(smallest);
}

static bool limits_losses(const Study *study) {
    return study->kind == STUDY_SIZING && study->objective.lost_fraction > 0 &&
           study->run_configs[0].config.queue_capacity != QUEUE_UNBOUNDED;
}

static void warn_of_short_trace(Warnings *warnings, const Study *study) {
    size_t count_before = warnings->list.count;
    const RunResult *early = heaviest_early_end(study);
    if (early) {
        begin_short_trace_sentence(warnings, count_before);
        add_early_end(warnings, early);
    }
    int64_t sample = smallest_sample(study);
    if (sample < ENOUGH_FOR_P99) {
        begin_short_trace_sentence(warnings, count_before);
        warnings_append(warnings,
                        "A p99 needs %d tasks or more, and this one rests on %" PRId64
                        ". Other traffic of the same kind could give quite different figures.",
                        ENOUGH_FOR_P99, sample);
    }
    double allowed_losses = (double)sample * study->objective.lost_fraction;
    if (limits_losses(study) && allowed_losses < ENOUGH_IN_TAIL) {
        begin_short_trace_sentence(warnings, count_before);
        warnings_append(warnings,
                        "A {{lostFraction}} of %.15g allows %.0f of %" PRId64
                        " tasks to be lost, and it takes %d or more to tell that rate from chance.",
                        study->objective.lost_fraction, floor(allowed_losses), sample,
                        ENOUGH_IN_TAIL);
    }
}

void study_add_warnings(Warnings *warnings, const Plan *plan) {
    if (plan->sweep.illegal_count > 0) {
        warn_of_illegal_pools(warnings, plan);
    }
    if (plan->study.kind == STUDY_SIZING) {
        warn_of_sizing(warnings, plan);
    }
    warn_of_short_trace(warnings, &plan->study);
    if (plan->trace) {
        trace_add_warnings(plan->trace, warnings);
    }
}
