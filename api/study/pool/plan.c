#include "api/study/pool/plan.h"

#include <assert.h>

#include "api/base/phrases.h"

void plan_init(Plan *plan, StudyKind kind, Allocator *allocator) {
    *plan = (Plan){
        .allocator = allocator,
        .settings = {.kind = kind, .allocator = allocator},
        .storage.allocator = allocator,
        .study.kind = kind,
    };
}

void plan_free(Plan *plan) {
    study_destroy(&plan->study, plan->allocator);
    trace_close(plan->trace);
    plan->trace = NULL;
    ARRAY_FREE(plan->allocator, plan->stretches);
    plan->stretches = (Stretches){0};
    workload_storage_free(&plan->storage);
    sweep_free(&plan->sweep, &plan->settings);
    settings_free(&plan->settings);
}

static bool check_objective(const Plan *plan, Problem *problem) {
    const Config *config = &plan->sweep.run_configs.items[0].config;
    if (!objective_is_empty(&plan->settings.objective, config)) {
        return true;
    }
    problem_set(problem, PROBLEM_INVALID, plan->settings.are_parameters ? NULL : "objective",
                "Any pool would meet this objective, because %s. Give {{p99WaitMillis}}, "
                "{{p99ResponseMillis}} or {{meanWaitMillis}}, or a {{queueCapacity}} and a "
                "{{lostFraction}} below 1.",
                config->queue_capacity == QUEUE_UNBOUNDED ? "an unbounded queue loses nothing"
                                                          : "it allows every task to be lost");
    if (plan->settings.are_parameters) {
        problem_append(problem, " " PHRASE_TAKEN_AS_TRACE);
    }
    return false;
}

static bool apply_settings(Plan *plan, Problem *problem) {
    if (!sweep_expand(&plan->sweep, &plan->settings, problem)) {
        return false;
    }
    plan->study.run_configs = plan->sweep.run_configs.items;
    plan->study.run_count = plan->sweep.run_configs.count;
    plan->study.objective = plan->settings.objective;
    plan->study.has_objective = plan->settings.has_objective;
    plan->study.bucket_count = plan->settings.bucket_count;
    if (plan->study.kind == STUDY_SIZING) {
        return check_objective(plan, problem);
    }
    return true;
}

// Returns false when memory runs out.
static bool prepare_growth(Plan *plan) {
    Workload *workload = &plan->study.workload;
    bool grows = false;
    for (size_t i = 0; i < plan->study.run_count; i++) {
        grows |= plan->study.run_configs[i].scale.load_factor > 1;
    }
    if (!grows || workload->recording.count == 0 || plan->settings.scaling == SCALING_REPEAT) {
        return true;
    }
    bool is_found = stretches_find(&workload->recording, plan->allocator, &plan->stretches);
    workload->stretches = plan->stretches.items;
    return is_found;
}

static bool complete(Plan *plan, Problem *problem) {
    if (!sweep_check_size(&plan->sweep, &plan->settings, &plan->study.workload, problem)) {
        return false;
    }
    if (!prepare_growth(plan) || !study_prepare(&plan->study, plan->allocator)) {
        return problem_out_of_memory(problem);
    }
    return true;
}

static bool read_workload(Plan *plan, json_t *object, Problem *problem) {
    if (workload_read(&plan->storage, object, &plan->study.workload, problem)) {
        return true;
    }
    return problem->code == PROBLEM_INVALID ? problem_within(problem, "workload")
                                            : problem_out_of_memory(problem);
}

bool plan_from_json(Plan *plan, json_t *question, Parameters parameters, Problem *problem) {
    json_t *workload = NULL;
    return settings_from_json(&plan->settings, question, parameters.items, parameters.count,
                              &workload, problem) &&
           read_workload(plan, workload, problem) && apply_settings(plan, problem) &&
           complete(plan, problem);
}

static bool open_trace(Plan *plan, Parameters parameters, Problem *problem) {
    assert(parameters.count <= MAX_QUERY_PARAMETERS);
    Parameter options[MAX_QUERY_PARAMETERS];
    Parameter others[MAX_QUERY_PARAMETERS];
    size_t option_count = 0;
    size_t other_count = 0;
    for (size_t i = 0; i < parameters.count; i++) {
        Parameter parameter = parameters.items[i];
        if (trace_takes_parameter(parameter.name)) {
            options[option_count++] = parameter;
        } else {
            others[other_count++] = parameter;
        }
    }
    if (!settings_from_parameters(&plan->settings, others, other_count, problem) ||
        !apply_settings(plan, problem)) {
        return false;
    }
    plan->study.workload.seed = plan->settings.seed;
    plan->trace = trace_open(options, option_count, plan->settings.seed, plan->allocator, problem);
    return plan->trace != NULL;
}

bool plan_feed_trace(Plan *plan, Parameters parameters, const char *bytes, size_t length,
                     Problem *problem) {
    if (!plan->trace && !open_trace(plan, parameters, problem)) {
        return false;
    }
    return trace_feed(plan->trace, bytes, length, problem);
}

bool plan_finish_trace(Plan *plan, Problem *problem) {
    assert(plan->trace);
    return trace_finish(plan->trace, &plan->study.workload.recording, problem) &&
           complete(plan, problem);
}

Saturation plan_saturation(const Plan *plan) {
    return plan->trace ? trace_saturation(plan->trace) : (Saturation){.verdict = SATURATION_NONE};
}

bool plan_explain_failure(SimStatus status, Problem *problem) {
    static const char *const DETAILS[] = {
        [SIM_NO_TASKS] = "No task arrives, so there is nothing to simulate. Raise the rates, the "
                         "length of the phases, or {{loadFactor}}.",
        [SIM_TASK_TOO_LONG] = "A task would take more than 30 days, as drawn or as scaled. Lower "
                              "the durations or {{durationFactor}}.",
        [SIM_ARRIVAL_TOO_LATE] = "The arrivals would go on for more than 285 years. Raise "
                                 "ratePerSecond, or ask for fewer tasks or shorter phases.",
        [SIM_BACKLOG_TOO_LARGE] =
            "A pool would need more than 146,000 years to work off its queue, which the clock "
            "cannot count. Give it more threads, a bounded queue, or less work.",
    };
    if (status == SIM_OUT_OF_MEMORY) {
        return problem_out_of_memory(problem);
    }
    problem_set(problem, PROBLEM_INVALID, NULL, "%s", "");
    return problem_append_template(problem, DETAILS[status]);
}
