#include "tests/core/sim/studies.h"

#include <stdlib.h>

#include "tests/support/suite.h"

RunConfig fixed_pool_scenario(int64_t threads, int64_t queue_capacity) {
    Config config = {
        .model = MODEL_JDK,
        .core_size = threads,
        .max_size = threads,
        .queue_capacity = queue_capacity,
    };
    return (RunConfig){config, UNSCALED};
}

Workload poisson_workload(int64_t count, double rate_per_second, DurationKind kind,
                          double mean_micros) {
    return (Workload){
        .seed = 1,
        .arrivals = {.kind = ARRIVALS_POISSON, .rate_per_second = rate_per_second, .count = count},
        .durations = {.kind = kind, .low_micros = mean_micros},
    };
}

Workload random_listed_workload(uint64_t *state, TimedTask *tasks, size_t room,
                                int64_t unit_micros) {
    size_t count = (size_t)random_between(state, 1, (int64_t)room);
    int64_t longest = random_between(state, 1, 30);
    int64_t at = 0;
    for (size_t i = 0; i < count; i++) {
        tasks[i] = (TimedTask){at * unit_micros, random_between(state, 1, longest) * unit_micros};
        at += random_between(state, 0, random_between(state, 0, 20) == 0 ? 60 : 2);
    }
    return (Workload){.seed = 1, .recording = {tasks, count}};
}

SimStatus work_through(Study *study, Allocator *allocator) {
    StudyPart *part = calloc(1, sizeof *part);
    ck_assert_ptr_nonnull(part);
    SimStatus status = study_prepare(study, allocator) ? SIM_FINISHED : SIM_OUT_OF_MEMORY;
    for (size_t i = 0; i < study_part_count(study) && status == SIM_FINISHED; i++) {
        study_part_begin(part, study, i, allocator);
        do {
            status = study_part_advance(part);
        } while (status == SIM_UNFINISHED);
        study_part_end(part);
    }
    free(part);
    return status;
}

RunResult simulate_once(const Workload *workload, RunConfig run_config) {
    Allocator allocator = allocator_system();
    Study study = {.workload = *workload, .run_configs = &run_config, .run_count = 1};
    ck_assert_int_eq(work_through(&study, &allocator), SIM_FINISHED);
    RunResult result = study.runs[0];
    study_destroy(&study, &allocator);
    return result;
}
