#include "api/study/pool/sweep.h"

#include "api/base/clock.h"
#include "api/base/phrases.h"

enum { DEFAULT_KEEP_ALIVE_MICROS = 60000000, MAX_COMBINATIONS = 100000 };
#define MAX_SWEEP_TASKS 1e9

static double combination_count(const Settings *settings, size_t first_axis, size_t end_axis) {
    double count = 1;
    for (size_t axis = first_axis; axis < end_axis; axis++) {
        count *= fmax((double)settings->axes[axis].count, 1);
    }
    return count;
}

// Reads `number` as digits, one for each axis.
static void pick_values(const Settings *settings, size_t first_axis, size_t end_axis, size_t number,
                        Value values[AXIS_COUNT]) {
    for (size_t axis = end_axis; axis-- > first_axis;) {
        size_t count = settings->axes[axis].count;
        values[axis] = count > 0 ? settings->axes[axis].items[number % count] : (Value){0};
        number /= count > 0 ? count : 1;
    }
}

static Config config_from(const Value *values) {
    Value keep_alive = values[SETTING_KEEP_ALIVE];
    ConfigPatch patch = {
        .values.model = (Model)(MODEL_JDK + values[SETTING_MODEL].choice),
        .values.core_size = value_integer_or(values[SETTING_CORE_SIZE], 1),
        .values.max_size = values[SETTING_MAX_SIZE].integer,
        .values.keep_alive_steps = keep_alive.given ? llround(keep_alive.number * MICROS_PER_MILLI)
                                                    : DEFAULT_KEEP_ALIVE_MICROS,
        .values.queue_capacity = value_integer_or(values[SETTING_QUEUE_CAPACITY], QUEUE_UNBOUNDED),
        .values.policy = (Policy)values[SETTING_POLICY].choice,
        .values.allow_core_timeout = values[SETTING_CORE_TIMEOUT].boolean,
        .given = values[SETTING_MAX_SIZE].given ? ~0U : ~(1U << SETTING_MAX_SIZE),
    };
    return config_with_defaults(&patch);
}

static double factor_from(Value value) {
    return value.given ? value.number : 1;
}

static bool refuse_run_count(const Settings *settings, Problem *problem) {
    return problem_set(problem, PROBLEM_INVALID, NULL,
                       "The lists make %.15g combinations, and " PHRASE_ONE_STUDY
                       " may have %d runs. Shorten the lists, or " PHRASE_SPLIT_STUDY ".",
                       combination_count(settings, 0, AXIS_COUNT), MAX_RUNS);
}

static bool add_runs(Sweep *sweep, const Settings *settings, const Config *config,
                     Problem *problem) {
    size_t count = (size_t)combination_count(settings, POOL_AXES, AXIS_COUNT);
    if (sweep->run_configs.count + count > MAX_RUNS) {
        return refuse_run_count(settings, problem);
    }
    if (!ARRAY_RESERVE(settings->allocator, sweep->run_configs, count)) {
        return problem_out_of_memory(problem);
    }
    for (size_t i = 0; i < count; i++) {
        Value values[AXIS_COUNT];
        pick_values(settings, POOL_AXES, AXIS_COUNT, i, values);
        Scale scale = {.load_factor = factor_from(values[AXIS_LOAD_FACTOR]),
                       .duration_factor = factor_from(values[AXIS_DURATION_FACTOR])};
        ARRAY_PUSH(sweep->run_configs, ((RunConfig){*config, scale}));
    }
    return true;
}

static void leave_out(Sweep *sweep, const Config *config) {
    if (sweep->illegal_count < MAX_NAMED_ILLEGAL_POOLS) {
        sweep->illegal[sweep->illegal_count] = *config;
    }
    sweep->illegal_count++;
}

static bool refuse_illegal(const Sweep *sweep, const Settings *settings, Problem *problem) {
    ConfigViolation violation = config_check(&sweep->illegal[0]);
    char rule[RULE_TEMPLATE_SIZE];
    problem_invalid(problem, settings_axis_name(violation.setting), "%s", "");
    problem_append_template(problem, settings_rule_template(violation.rule, rule));
    problem_append(problem, ".%s",
                   sweep->illegal_count > 1 ? " No other combination is a legal pool either." : "");
    return settings_locate_problem(settings, "pool", problem);
}

static bool refuse_missing_size(const Settings *settings, Problem *problem) {
    problem_invalid(problem, settings_axis_name(SETTING_CORE_SIZE), "is required, ");
    problem_append_template(problem, settings->are_parameters
                                         ? "as in {{?corePoolSize=8,16}}. " PHRASE_TAKEN_AS_TRACE
                                         : "as a number or a list.");
    problem_append(problem, " " PHRASE_SIZE " finds one for you.");
    return settings_locate_problem(settings, "pool", problem);
}

bool sweep_expand(Sweep *sweep, const Settings *settings, Problem *problem) {
    if (settings->kind == STUDY_SWEEP && settings->axes[SETTING_CORE_SIZE].count == 0) {
        return refuse_missing_size(settings, problem);
    }
    if (combination_count(settings, 0, AXIS_COUNT) > MAX_COMBINATIONS) {
        return refuse_run_count(settings, problem);
    }
    size_t pool_count = (size_t)combination_count(settings, 0, POOL_AXES);
    for (size_t i = 0; i < pool_count; i++) {
        Value values[AXIS_COUNT];
        pick_values(settings, 0, POOL_AXES, i, values);
        Config config = config_from(values);
        if (config_check(&config).rule) {
            leave_out(sweep, &config);
        } else if (!add_runs(sweep, settings, &config, problem)) {
            return false;
        }
    }
    if (sweep->run_configs.count == 0) {
        return refuse_illegal(sweep, settings, problem);
    }
    return true;
}

bool sweep_check_size(const Sweep *sweep, const Settings *settings, const Workload *workload,
                      Problem *problem) {
    double unscaled = workload_expected_tasks(workload, 1);
    if (unscaled > MAX_RUN_TASKS) {
        return problem_invalid(problem, "workload", "brings %.15g tasks, and a run may have %d.",
                               round(unscaled), MAX_RUN_TASKS);
    }
    double total = 0;
    size_t load_count = (size_t)combination_count(settings, AXIS_LOAD_FACTOR, AXIS_LOAD_FACTOR + 1);
    size_t runs_per_load = sweep->run_configs.count / load_count;
    for (size_t i = 0; i < load_count; i++) {
        Value values[AXIS_COUNT];
        pick_values(settings, AXIS_LOAD_FACTOR, AXIS_LOAD_FACTOR + 1, i, values);
        double load_factor = factor_from(values[AXIS_LOAD_FACTOR]);
        double tasks = round(workload_expected_tasks(workload, load_factor));
        if (tasks > MAX_RUN_TASKS) {
            problem_invalid(problem, settings_axis_name(AXIS_LOAD_FACTOR),
                            "%.15g makes %.15g tasks, and a run may have %d.", load_factor, tasks,
                            MAX_RUN_TASKS);
            return settings_locate_problem(settings, NULL, problem);
        }
        total += tasks * (double)runs_per_load;
    }
    if (total > MAX_SWEEP_TASKS) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The %zu runs have %.15g tasks in all, and " PHRASE_ONE_STUDY
                           " may have %.15g. Shorten the lists or the workload.",
                           sweep->run_configs.count, total, MAX_SWEEP_TASKS);
    }
    return true;
}

void sweep_free(Sweep *sweep, const Settings *settings) {
    ARRAY_FREE(settings->allocator, sweep->run_configs);
    *sweep = (Sweep){0};
}
