// Runs a study's variants. A part is one replication of one variant.
#include "api/study/scenario/output/text.h"
#include "api/study/scenario/study.h"

// Within a group, every variant's first replication comes before any second one. So a trial that
// misses is mostly given up after one.
enum { GROUP_VARIANTS = 8 };

typedef struct {
    ScenarioStudy *study;
    size_t index;
    Variant *variant;
    Allocator *allocator;
    bool has_begun;
    Engine engine;
} Part;

static bool plan_group(ScenarioStudy *study, Variant **variants, size_t count) {
    for (int replication = 0; replication < MAX_REPLICATIONS; replication++) {
        size_t planned_before = study->parts.count;
        if (!ARRAY_RESERVE(study->question.allocator, study->parts, count)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            if (replication < variants[i]->scenario.replications) {
                ARRAY_PUSH(study->parts, ((PlannedPart){variants[i], replication}));
            }
        }
        if (study->parts.count == planned_before) {
            break;
        }
    }
    return true;
}

static bool ask_for_next(void *context) {
    ScenarioStudy *study = context;
    return study->ops->next(study);
}

static SimStatus plan_round(void *work, Round *round) {
    ScenarioStudy *study = work;
    if (study->planned_count > 0 && study->ops->next &&
        !document_build(&study->document, ask_for_next, study, &study->problem)) {
        return SIM_OUT_OF_MEMORY;
    }
    study->parts.count = 0;
    while (study->planned_count < study->variants.count) {
        Variant **group = study->variants.items + study->planned_count;
        size_t left = study->variants.count - study->planned_count;
        size_t count = group[0]->role != VARIANT_TRIAL ? 1
                       : left < GROUP_VARIANTS         ? left
                                                       : GROUP_VARIANTS;
        if (!plan_group(study, group, count)) {
            return SIM_OUT_OF_MEMORY;
        }
        study->planned_count += count;
    }
    *round = (Round){study->parts.count, study->round_share};
    return SIM_FINISHED;
}

static void begin_part(void *memory, void *work, size_t index, Allocator *allocator) {
    Part *part = memory;
    part->study = work;
    part->index = index;
    part->variant = part->study->parts.items[index].variant;
    part->allocator = allocator;
    part->has_begun = false;
}

static bool begin_engine(Part *part) {
    const Variant *variant = part->variant;
    EngineSetup setup = {
        .scenario = &variant->scenario,
        .replication = part->study->parts.items[part->index].replication,
        .bucket_count = part->study->bucket_count,
        .max_events = variant->max_events,
        .expected_events = variant->forecast.events,
        .stops_at_miss = variant->role == VARIANT_TRIAL,
    };
    part->has_begun = true;
    return engine_init(&part->engine, &setup, part->allocator);
}

static SimStatus advance_part(void *memory) {
    Part *part = memory;
    if (part->variant->is_given_up) {
        return SIM_OBJECTIVE_MISSED;
    }
    if (!part->has_begun && !begin_engine(part)) {
        return SIM_OUT_OF_MEMORY;
    }
    return engine_advance(&part->engine);
}

static double part_progress(const void *memory) {
    return engine_progress(&((const Part *)memory)->engine);
}

static SimStatus add_replication(Part *part) {
    ScenarioRun *run = &part->variant->run;
    if (!scenario_run_add(run, &part->engine, part->study->question.allocator)) {
        return SIM_OUT_OF_MEMORY;
    }
    if (part->variant->role == VARIANT_TRIAL && scenario_run_misses_any(run)) {
        return SIM_OBJECTIVE_MISSED;
    }
    bool is_empty = scenario_run_is_complete(run) && scenario_run_counts(run).requests == 0 &&
                    run->deadlocked_replications == 0;
    return is_empty ? SIM_NO_TASKS : SIM_FINISHED;
}

// Which replications of a variant ran before it was given up depends on timing, so nothing of it is
// kept. Whether it is given up does not depend on timing.
static SimStatus collect_part(void *memory, SimStatus status) {
    Part *part = memory;
    ScenarioStudy *study = part->study;
    Variant *variant = part->variant;
    if (variant->is_given_up) {
        return SIM_FINISHED;
    }
    status = status == SIM_FINISHED ? add_replication(part) : status;
    if (status == SIM_FINISHED || status == SIM_OUT_OF_MEMORY) {
        return status;
    }
    if (variant->role != VARIANT_REQUIRED) {
        variant->is_given_up = true;
        scenario_run_destroy(&variant->run, study->question.allocator);
        return SIM_FINISHED;
    }
    if (part->index < study->failed_part) {
        study->failed_part = part->index;
        study->excess = engine_explain_excess(&part->engine);
    }
    return status;
}

static void end_part(void *memory) {
    engine_destroy(&((Part *)memory)->engine);
}

const WorkOps SCENARIO_WORK = {
    .part_bytes = sizeof(Part),
    .plan_round = plan_round,
    .begin_part = begin_part,
    .advance_part = advance_part,
    .part_progress = part_progress,
    .collect_part = collect_part,
    .end_part = end_part,
};

static bool explain_excess(const Variant *variant, const Excess *excess, Problem *problem) {
    const char *source = excess->source >= 0 ? variant->scenario.sources[excess->source].name : "";
    if (excess->cause == EXCESS_USERS) {
        problem_invalid(problem, "thinkMillis",
                        "is too short for users whose requests fail at once: they send without "
                        "end. Let them think longer.");
    } else if (excess->cause == EXCESS_RETRIES) {
        problem_invalid(problem, "retries",
                        "multiply the work without bound. Give fewer of them, a backoffMillis or a "
                        "retryBudget.");
    } else {
        problem_invalid(problem, "seconds",
                        "brings too much work, with the incidents, copies and retries. Simulate "
                        "less time or less traffic.");
    }
    problem_append(problem,
                   " A replication here may have %s events, and after %s it was clear that this "
                   "one needs more.",
                   text_number((double)variant->max_events).text,
                   text_micros((double)excess->at_micros).text);
    if (excess->step >= 0) {
        return problem_within(problem, "%s", variant->step_paths[excess->step]);
    }
    return excess->source >= 0 ? problem_within(problem, "sources.%s", source) : false;
}

bool scenario_study_explain_failure(const Question *question, SimStatus status, Problem *problem) {
    const ScenarioStudy *study = (const ScenarioStudy *)question;
    switch (status) {
    case SIM_TOO_MANY_EVENTS:
        explain_excess(study->parts.items[study->failed_part].variant, &study->excess, problem);
        scenario_study_locate(study, problem);
        return false;
    case SIM_NO_TASKS:
        return problem_invalid(problem, "sources",
                               "send no request after the warm-up and before the end, so there is "
                               "nothing to measure. Raise seconds or the traffic.");
    case SIM_TASK_TOO_LONG:
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "A step would take more than 30 days, as drawn or as scaled. Lower its "
                           "length, durationFactor or an incident's factor.");
    case SIM_BACKLOG_TOO_LARGE:
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The last task would end after more than 285 years, which the clock "
                           "cannot count. Lower the work, or the retries and backoffFactor.");
    default:
        problem_out_of_memory(problem);
        return problem_append(problem, " A scenario's memory follows its tasks in flight, so bound "
                                       "its queues, or lower its seconds, copies or retries.");
    }
}
