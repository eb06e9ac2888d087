#include "api/sim/caveats.h"

#include <inttypes.h>

#include "api/json/writer.h"
#include "api/sim/advice.h"
#include "api/sim/figures.h"
#include "api/sim/shortness.h"

// Takes `detail`, and clears it.
static void put_warning_text(Warnings *warnings, const char *code, Text *detail) {
    const char *string = text_string(detail);
    put_warning(warnings, code, string ? string : "");
    warnings->out->failed |= detail->failed;
    text_clear(detail);
}

static void warn_of_roomy_queue(Warnings *warnings, const RunResult *result) {
    const Config *config = &result->setup.scenario.config;
    put_warning_printf(
        warnings, "MAX_UNREACHABLE",
        "The pool stops growing at %" PRId64 " of its %" PRId64 " threads, because only a full "
        "queue adds more, and a queue of %" PRId64 " has room for all of this run's tasks (%" PRId64
        "). Shorten the queue, or raise corePoolSize.",
        result_reachable_size(result), config->max_size, config->queue_capacity,
        result->tally.submitted);
}

static void add_overload_effect(Text *detail, const RunResult *result) {
    const Tally *tally = &result->tally;
    int64_t capacity = result->setup.scenario.config.queue_capacity;
    if (capacity == QUEUE_UNBOUNDED) {
        text_add(detail, "Waits grow for as long as the traffic lasts, so a longer run would show "
                         "longer ones.");
    } else if (result_lost(result) > 0) {
        text_printf(detail, "For lack of room, %" PRId64 " of %" PRId64 " tasks were %s.",
                    result_lost(result), tally->submitted,
                    tally->events[EVENT_REJECTED] > 0 ? "refused" : "thrown away");
    } else if (tally->events[EVENT_CALLER_RAN] > 0) {
        text_printf(detail,
                    "For lack of room, %" PRId64 " of %" PRId64 " tasks ran on their callers.",
                    tally->events[EVENT_CALLER_RAN], tally->submitted);
    } else {
        text_printf(detail,
                    "The queue took the excess, reaching %" PRId64 " of its %" PRId64
                    " places. If the traffic lasts, waits grow until it is full.",
                    tally->largest_queue_size, capacity);
    }
}

static void warn_of_overload(Warnings *warnings, const RunResult *result) {
    Text detail = {.allocator = warnings->out->allocator};
    text_printf(
        &detail,
        "The tasks would keep %.2f threads busy on average, and this pool can reach %" PRId64 ". ",
        demand_offered_load(&result->demand), result_reachable_size(result));
    add_overload_effect(&detail, result);
    put_warning_text(warnings, "OVERLOADED", &detail);
}

static void warn_of_spike(Warnings *warnings, const RunResult *result) {
    const Minute *worst = &result->worst_minute;
    put_warning_printf(
        warnings, "SPIKE_HIDDEN",
        "The overall figures hide a spike. In the minute from %" PRId64 " s, tasks waited %.3f ms "
        "on average and %.3g%% were lost; over the whole run, the p99 wait is %.15g ms and %.3g%% "
        "were lost.",
        worst->start_micros / 1000000, mean_millis(worst->wait_micros, worst->started),
        100 * minute_lost_fraction(worst), to_millis(result->wait.p99_micros),
        100 * result_lost_fraction(result));
}

void put_run_warnings(Warnings *warnings, const RunResult *result) {
    const Config *config = &result->setup.scenario.config;
    if (result_reachable_size(result) < config_reachable_size(config)) {
        warn_of_roomy_queue(warnings, result);
    }
    put_config_warnings(warnings, config);
    if (result_is_overloaded(result)) {
        warn_of_overload(warnings, result);
    }
    if (result_hides_spike(result)) {
        warn_of_spike(warnings, result);
    }
    if (result->tally.events[EVENT_CALLER_RAN] > 0) {
        put_warning_printf(
            warnings, "CALLER_RAN",
            "%" PRId64 " of %" PRId64 " tasks ran on their callers. The waits and responses leave "
            "them out, and so does lostFraction; what they cost those callers is not modelled.",
            result->tally.events[EVENT_CALLER_RAN], result->tally.submitted);
    }
}

static void add_illegal_pool(Text *out, const Settings *settings, const Config *config) {
    Figures figures = pool_figures(config);
    for (size_t axis = 0; axis < POOL_AXES; axis++) {
        if (settings->axes[axis].count > 1) {
            text_printf(out, " %s=", axis_name(axis));
            add_figure_value(out, &figures.items[axis]);
        }
    }
    ConfigFlaw flaw = config_check(config);
    text_printf(out, " (%s %s)", axis_name(flaw.setting), flaw.rule);
}

static void warn_of_illegal_pools(Warnings *warnings, const Plan *plan) {
    const Sweep *sweep = &plan->sweep;
    Text detail = {.allocator = warnings->out->allocator};
    text_printf(&detail, "Left out %zu %s no legal pool:", sweep->illegal_count,
                sweep->illegal_count == 1 ? "combination that is" : "combinations that are");
    for (size_t i = 0; i < sweep->illegal_count && i < MAX_NAMED_ILLEGAL_POOLS; i++) {
        text_add(&detail, i > 0 ? ";" : "");
        add_illegal_pool(&detail, &plan->settings, &sweep->illegal[i]);
    }
    if (sweep->illegal_count > MAX_NAMED_ILLEGAL_POOLS) {
        text_printf(&detail, "; and %zu more", sweep->illegal_count - MAX_NAMED_ILLEGAL_POOLS);
    }
    text_add(&detail, ".");
    put_warning_text(warnings, "ILLEGAL_COMBINATIONS", &detail);
}

static void warn_of_short_trace(Warnings *warnings, const Study *study) {
    Text detail = {.allocator = warnings->out->allocator};
    add_shortness(&detail, study);
    if (detail.length > 0 || detail.failed) {
        put_warning_text(warnings, "SHORT_TRACE", &detail);
    }
}

void put_plan_warnings(Warnings *warnings, const Plan *plan) {
    if (plan->sweep.illegal_count > 0) {
        warn_of_illegal_pools(warnings, plan);
    }
    if (plan->study.kind == STUDY_SIZING) {
        put_sizing_warnings(warnings, &plan->study);
    }
    warn_of_short_trace(warnings, &plan->study);
    if (plan->trace) {
        trace_render_warnings(plan->trace, warnings);
    }
}

static bool scales_load(const Study *study) {
    for (size_t i = 0; i < study->scenario_count; i++) {
        if (study->scenarios[i].scale.load_factor != 1) {
            return true;
        }
    }
    return false;
}

void put_assumptions(Text *out, const Plan *plan) {
    const Study *study = &plan->study;
    begin_array(out, "assumptions");
    put_string(out, NULL,
               "Durations do not depend on load: no CPU, lock or database limit is modelled.");
    put_string(out, NULL,
               "Arrivals do not depend on the pool: callers neither slow down nor retry.");
    put_string(out, NULL, "Starting a thread and handing it a task take no time.");
    if (study->workload.recording.count == 0) {
        put_string(out, NULL,
                   "The traffic is one sample of the given distributions; real traffic is often "
                   "burstier. Other seeds show how much is chance.");
    } else if (scales_load(study)) {
        put_string(out, NULL,
                   "loadFactor repeats each task within a second of itself, so bursts grow in "
                   "proportion; a fraction picks tasks at random.");
    }
    if (study->kind == STUDY_SIZING) {
        put_string(out, NULL,
                   "The pool has one size: corePoolSize equals maximumPoolSize. A task that ran on "
                   "its caller counts against the objective's lostFraction.");
        put_advice(out, study);
    }
    end_array(out);
}
