#include "api/sim/caveats.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "api/json/writer.h"
#include "api/render/render.h"
#include "api/sim/figures.h"

// With fewer, under ten tasks lie beyond the 99th percentile.
enum { ENOUGH_FOR_P99 = 1000 };

enum { DETAIL_SIZE = 512 };

PRINTF_LIKE(3) static void warn(Text *out, const char *code, const char *format, ...) {
    char detail[DETAIL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    put_warning(out, code, detail);
}

static void warn_of_overload(Text *out, const RunResult *result) {
    const Config *config = &result->setup.scenario.config;
    warn(
        out, "OVERLOADED",
        "The tasks would keep %.2f threads busy on average, and this pool can reach %" PRId64
        ". %s",
        demand_offered_load(&result->demand), config_reachable_size(config),
        config->queue_capacity == QUEUE_UNBOUNDED
            ? "Waits grow for as long as the traffic lasts, so a longer run would show longer ones."
            : "For as long as the traffic lasts, the queue fills and then tasks are refused.");
}

static void warn_of_spike(Text *out, const RunResult *result) {
    const Minute *worst = &result->worst_minute;
    warn(out, "SPIKE_HIDDEN",
         "The overall figures hide a spike. In the minute from %" PRId64 " s, tasks waited %.3f ms "
         "on average and %.3g%% were lost; over the whole run, the p99 wait is %.15g ms and %.3g%% "
         "were lost.",
         worst->start_micros / 1000000, mean_millis(worst->wait_micros, worst->started),
         100 * minute_lost_fraction(worst), to_millis(result->wait.p99_micros),
         100 * result_lost_fraction(result));
}

void put_run_warnings(Text *out, const RunResult *result) {
    put_config_warnings(out, &result->setup.scenario.config);
    if (result_is_overloaded(result)) {
        warn_of_overload(out, result);
    }
    if (result_hides_spike(result)) {
        warn_of_spike(out, result);
    }
    if (result->tally.events[EVENT_CALLER_RAN] > 0) {
        warn(out, "CALLER_RAN",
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

static void warn_of_illegal_pools(Text *out, const Plan *plan) {
    const Sweep *sweep = &plan->sweep;
    Text detail = {.allocator = out->allocator};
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
    const char *string = text_string(&detail);
    put_warning(out, "ILLEGAL_COMBINATIONS", string ? string : "");
    out->failed |= detail.failed;
    text_clear(&detail);
}

// Copies of recorded tasks tell nothing new, and thinning leaves fewer.
static int64_t smallest_sample(const Study *study) {
    double tasks = (double)study->demand.tasks;
    double smallest = study->workload.recording.count > 0 ? tasks : INFINITY;
    for (size_t i = 0; i < study->scenario_count; i++) {
        smallest = fmin(smallest, tasks * study->scenarios[i].scale.load_factor);
    }
    return llround(smallest);
}

void put_plan_warnings(Text *out, const Plan *plan) {
    if (plan->sweep.illegal_count > 0) {
        warn_of_illegal_pools(out, plan);
    }
    int64_t sample = smallest_sample(&plan->study);
    if (sample < ENOUGH_FOR_P99) {
        warn(out, "SHORT_TRACE",
             "A p99 needs %d tasks or more, and this one rests on %" PRId64
             ". Other traffic of the "
             "same kind could give quite different figures.",
             ENOUGH_FOR_P99, sample);
    }
    if (plan->trace) {
        trace_render_warnings(plan->trace, out);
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
        put_string(out, NULL,
                   "threads has no headroom. threadsIfSlower still meets the objective when every "
                   "task takes 25% longer, and is the one to deploy.");
    }
    end_array(out);
}

static void describe_miss(char detail[DETAIL_SIZE], const Search *search) {
    const RunResult *run = &search->missing;
    const Objective *objective = &search->objective;
    const struct {
        const char *name;
        double found;
        double limit;
    } misses[] = {
        [MISS_OVERLOADED] = {"the offered load", demand_offered_load(&run->demand),
                             (double)search->missing_threads},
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
        detail, DETAIL_SIZE,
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
            char detail[DETAIL_SIZE];
            describe_miss(detail, &study->searches[i]);
            put_string(out, "reason", detail);
            return;
        }
    }
}
