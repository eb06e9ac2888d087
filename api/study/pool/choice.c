#include "api/study/pool/choice.h"

#include "api/study/deploy.h"

// By the tasks that were drawn, and by the distributions that they were drawn from.
static double lasting_threads(const Study *study, const Search *search) {
    double load = workload_expected_load(&study->workload, search->run_config.scale);
    return fmax(search_lasting_threads(search), floor(load) + 1);
}

static SizeVerdict judge_size(const Plan *plan, SizeChoice *choice) {
    const Study *study = &plan->study;
    const Search *slower = &study->searches[SEARCH_IF_SLOWER];
    if (study->searches[SEARCH_AS_GIVEN].meeting_threads == 0) {
        return SIZE_NONE;
    }
    if (plan_saturation(plan).verdict == SATURATION_FOUND) {
        return SIZE_LOWER_BOUND;
    }
    if (slower->meeting_threads == 0) {
        return SIZE_NO_HEADROOM;
    }
    for (size_t i = 0; i < SEARCH_COUNT; i++) {
        choice->lasting_threads[i] = lasting_threads(study, &study->searches[i]);
    }
    double own = (double)slower->meeting_threads;
    double largest = choice->range.threads[SEARCH_IF_SLOWER].high;
    double lasting = choice->lasting_threads[SEARCH_IF_SLOWER];
    if (search_lasting_threads(slower) > own || lasting > largest) {
        return SIZE_FALLS_BEHIND;
    }
    if (isinf(largest)) {
        return SIZE_BY_LUCK;
    }
    choice->range.is_wide |= lasting > own;
    choice->threads = (int64_t)(choice->range.is_wide ? largest : own);
    return choice->range.is_wide ? SIZE_FOR_WORST_SEED : SIZE_SAFE;
}

SizeChoice choice_of_size(const Plan *plan) {
    SizeChoice choice = {.range = seeds_range(&plan->study.other_seeds, plan->study.searches)};
    choice.verdict = judge_size(plan, &choice);
    return choice;
}

static bool is_same_pool(const Config *a, const Config *b) {
    return a->model == b->model && a->policy == b->policy && a->core_size == b->core_size &&
           a->max_size == b->max_size && a->keep_alive_steps == b->keep_alive_steps &&
           a->queue_capacity == b->queue_capacity && a->allow_core_timeout == b->allow_core_timeout;
}

// A pool's runs follow each other. Returns where those that begin at `first` end.
static size_t end_of_pool(const Study *study, size_t first) {
    size_t end = first + 1;
    while (end < study->run_count &&
           is_same_pool(&study->run_configs[first].config, &study->run_configs[end].config)) {
        end++;
    }
    return end;
}

// Meeting the objective by chance is worse than meeting it with any wait.
static bool is_harder(const RunResult *a, const RunResult *b) {
    return a->missing_seeds != b->missing_seeds ? a->missing_seeds > b->missing_seeds
                                                : a->wait.p99_micros > b->wait.p99_micros;
}

static bool is_better_choice(const RunResult *a, const RunResult *b) {
    return a->missing_seeds != b->missing_seeds
               ? a->missing_seeds < b->missing_seeds
               : a->setup.run_config.config.max_size < b->setup.run_config.config.max_size;
}

// NULL if any of the runs misses.
static const RunResult *hardest_passing_run(const Study *study, size_t first, size_t end) {
    const RunResult *hardest = &study->runs[first];
    for (const RunResult *run = hardest; run < study->runs + end; run++) {
        if (objective_misses(&study->objective, run).count > 0) {
            return NULL;
        }
        hardest = is_harder(run, hardest) ? run : hardest;
    }
    return hardest;
}

const RunResult *choice_of_run(const Study *study) {
    const RunResult *best = NULL;
    for (size_t first = 0, end; study->has_objective && first < study->run_count; first = end) {
        end = end_of_pool(study, first);
        const RunResult *run = hardest_passing_run(study, first, end);
        if (run && (!best || is_better_choice(run, best))) {
            best = run;
        }
    }
    return best;
}

// Returns false if there is nothing to deploy.
static bool choose_config(const Plan *plan, Config *config) {
    const Study *study = &plan->study;
    *config = study->run_configs[0].config;
    if (study->kind == STUDY_SIZING) {
        config->core_size = config->max_size = choice_of_size(plan).threads;
        return config->max_size > 0;
    }
    if (!study->has_objective) {
        return end_of_pool(study, 0) == study->run_count;
    }
    const RunResult *run = choice_of_run(study);
    if (!run || run->missing_seeds > 0 || plan_saturation(plan).verdict == SATURATION_FOUND) {
        return false;
    }
    *config = run->setup.run_config.config;
    return true;
}

void choice_write_deploy(Buffer *out, const Plan *plan) {
    DeployedPool pool = {.max_queue_micros = NEVER,
                         .serves_web = plan->trace && trace_is_web_traffic(plan->trace)};
    size_t count = choose_config(plan, &pool.config) ? 1 : 0;
    deploy_write(out, &(Deployment){.pools = &pool, .pool_count = count});
}
