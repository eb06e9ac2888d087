#include "core/sim/study.h"

// The first part measures the unscaled workload. Each further one is a run of a sweep, or a search.
// A sizing's own two searches are followed by two for each other seed.
enum { MEASURING_PART, FIRST_SIMULATING_PART };
enum { SIZING_TIMELINES = 2 };

static size_t result_count(const Study *study) {
    return study->kind == STUDY_SWEEP ? study->run_count : 0;
}

static size_t timeline_bytes(const Study *study) {
    size_t timelines = study->kind == STUDY_SWEEP ? study->run_count : SIZING_TIMELINES;
    return timelines * study->bucket_count * sizeof *study->buckets;
}

bool study_prepare(Study *study, Allocator *allocator) {
    if (result_count(study) > 0) {
        study->runs = allocator_alloc(allocator, result_count(study) * sizeof *study->runs);
        if (!study->runs) {
            return false;
        }
    }
    if (study->bucket_count > 0) {
        study->buckets = allocator_alloc(allocator, timeline_bytes(study));
        return study->buckets != NULL;
    }
    return true;
}

void study_destroy(Study *study, Allocator *allocator) {
    allocator_free(allocator, study->runs, result_count(study) * sizeof *study->runs);
    allocator_free(allocator, study->buckets, timeline_bytes(study));
    study->runs = NULL;
    study->buckets = NULL;
}

size_t study_part_count(const Study *study) {
    return FIRST_SIMULATING_PART + (study->kind == STUDY_SWEEP ? study->run_count : SEARCH_COUNT);
}

size_t study_add_seed_parts(Study *study) {
    if (study->kind == STUDY_SIZING && study->searches[SEARCH_AS_GIVEN].meeting_threads > 0) {
        study->other_seeds.count =
            seeds_worth_trying(&study->workload, study->run_configs[0].scale);
    }
    return study->other_seeds.count * SEARCH_COUNT;
}

// Which of the study's runs or searches the part is.
static size_t place_of(const StudyPart *part) {
    return part->index - FIRST_SIMULATING_PART;
}

// How far the part's seed is from the study's.
static size_t seed_offset(const StudyPart *part) {
    return part->index < study_part_count(part->study) ? 0 : place_of(part) / SEARCH_COUNT;
}

void study_part_begin(StudyPart *part, Study *study, size_t index, Allocator *allocator) {
    part->study = study;
    part->allocator = allocator;
    part->index = index;
    part->pass = PASS_NONE;
    part->passes_done = 0;
    part->workload = study->workload;
    part->workload.seed += seed_offset(part);
}

void study_part_end(StudyPart *part) {
    if (part->pass == PASS_MEASURE) {
        demand_meter_destroy(&part->meter);
    } else if (part->pass == PASS_RUN) {
        run_destroy(&part->run);
    }
    part->pass = PASS_NONE;
}

static Search *search_of(StudyPart *part) {
    return seed_offset(part) > 0 ? &part->seed_search : &part->study->searches[place_of(part)];
}

static RunConfig searched_config(const StudyPart *part) {
    RunConfig run_config = part->study->run_configs[0];
    run_config.scale.slower = place_of(part) % SEARCH_COUNT == SEARCH_IF_SLOWER;
    return run_config;
}

static SimStatus begin_measuring(StudyPart *part, Scale scale, int64_t concurrency_cap) {
    task_source_open(&part->source, &part->workload, scale);
    part->meter = (DemandMeter){.allocator = part->allocator, .concurrency_cap = concurrency_cap};
    part->pass = PASS_MEASURE;
    return SIM_UNFINISHED;
}

static SimStatus begin_run(StudyPart *part, const RunSetup *setup, RunResult *result) {
    if (!run_init(&part->run, &part->workload, setup, part->allocator)) {
        return SIM_OUT_OF_MEMORY;
    }
    part->result = result;
    part->pass = PASS_RUN;
    return SIM_UNFINISHED;
}

static bool lacks_timeline(const Study *study, const RunResult *result) {
    return study->bucket_count > 0 && result->end_micros > 0 && result->setup.timeline.count == 0;
}

static SimStatus begin_timeline(StudyPart *part, RunResult *result, size_t place) {
    int64_t count = (int64_t)part->study->bucket_count;
    RunSetup setup = result->setup;
    setup.timeline = (Timeline){
        .buckets = part->study->buckets + place * part->study->bucket_count,
        .count = count,
        .bucket_micros = (result->end_micros + count - 1) / count,
    };
    return begin_run(part, &setup, result);
}

// A run that meets the objective is repeated with the next seeds, in case it was lucky.
static SimStatus try_next_seed(StudyPart *part, const RunResult *result) {
    const Study *study = part->study;
    const RunConfig *run_config = &result->setup.run_config;
    if (!study->has_objective || objective_misses(&study->objective, result).count > 0 ||
        part->workload.seed - study->workload.seed ==
            seeds_worth_trying(&study->workload, run_config->scale)) {
        return SIM_FINISHED;
    }
    part->workload.seed++;
    RunSetup setup = objective_run_setup(&study->objective, run_config);
    return begin_run(part, &setup, NULL);
}

static SimStatus continue_sweep(StudyPart *part) {
    size_t place = place_of(part);
    RunResult *result = &part->study->runs[place];
    if (part->passes_done == 0) {
        RunSetup setup = {.run_config = part->study->run_configs[place]};
        if (part->study->has_objective) {
            setup = objective_run_setup(&part->study->objective, &setup.run_config);
        }
        return begin_run(part, &setup, result);
    }
    return lacks_timeline(part->study, result) ? begin_timeline(part, result, place)
                                               : try_next_seed(part, result);
}

static SimStatus continue_search(StudyPart *part) {
    Search *search = search_of(part);
    RunSetup setup;
    if (part->passes_done == 0) {
        return begin_measuring(part, searched_config(part).scale, MAX_CORE_THREADS);
    }
    if (search_next(search, &setup)) {
        return begin_run(part, &setup, NULL);
    }
    RunResult *evidence[SIZING_TIMELINES] = {&search->meeting, &search->missing};
    bool is_shown = place_of(part) == SEARCH_AS_GIVEN && search->meeting_threads > 0;
    for (size_t i = 0; is_shown && i < SIZING_TIMELINES; i++) {
        if (lacks_timeline(part->study, evidence[i])) {
            return begin_timeline(part, evidence[i], i);
        }
    }
    return SIM_FINISHED;
}

static SimStatus begin_next_pass(StudyPart *part) {
    if (part->index == MEASURING_PART) {
        return part->passes_done == 0 ? begin_measuring(part, UNSCALED, INT64_MAX) : SIM_FINISHED;
    }
    return part->study->kind == STUDY_SWEEP ? continue_sweep(part) : continue_search(part);
}

static SimStatus advance_measuring(StudyPart *part) {
    SimStatus status = demand_meter_advance(&part->meter, &part->source);
    if (status == SIM_FINISHED && part->index == MEASURING_PART) {
        part->study->demand = part->meter.demand;
    } else if (status == SIM_FINISHED) {
        RunConfig run_config = searched_config(part);
        search_init(search_of(part), &part->study->objective, &run_config, &part->meter.demand);
        if (seed_offset(part) > 0) {
            const Search *own = &part->study->searches[place_of(part) % SEARCH_COUNT];
            part->seed_search.likely_threads = own->meeting_threads;
        }
    }
    return status;
}

static SimStatus advance_run(StudyPart *part) {
    RunResult tried;
    SimStatus status = run_advance(&part->run, part->result ? part->result : &tried);
    if (part->result || status == SIM_UNFINISHED || status == SIM_OUT_OF_MEMORY) {
        return status;
    }
    if (part->study->kind == STUDY_SWEEP) {
        // Another seed may draw no task, or one that is too long. It then counts for nothing.
        RunResult *own = &part->study->runs[place_of(part)];
        bool has_run = status == SIM_FINISHED;
        own->other_seeds += has_run;
        own->missing_seeds +=
            has_run && objective_misses(&part->study->objective, &tried).count > 0;
        return SIM_FINISHED;
    }
    if (status == SIM_FINISHED) {
        search_record(search_of(part), &tried);
    }
    return status;
}

static SimStatus advance_pass(StudyPart *part) {
    SimStatus status = part->pass == PASS_NONE ? begin_next_pass(part) : SIM_UNFINISHED;
    if (status != SIM_UNFINISHED) {
        return status;
    }
    status = part->pass == PASS_MEASURE ? advance_measuring(part) : advance_run(part);
    if (status != SIM_FINISHED) {
        return status;
    }
    study_part_end(part);
    part->passes_done++;
    return begin_next_pass(part);
}

// Another seed may draw no task, or one that is too long. The question asked is not at fault then.
SimStatus study_part_advance(StudyPart *part) {
    SimStatus status = advance_pass(part);
    if (status == SIM_UNFINISHED || status == SIM_OUT_OF_MEMORY || seed_offset(part) == 0) {
        return status;
    }
    double *threads = part->study->other_seeds.threads[seed_offset(part) - 1];
    threads[place_of(part) % SEARCH_COUNT] =
        status == SIM_FINISHED ? seeds_size_of(&part->seed_search) : NAN;
    return SIM_FINISHED;
}

double study_part_progress(const StudyPart *part) {
    if (part->pass != PASS_RUN) {
        return part->index == MEASURING_PART && part->pass == PASS_MEASURE
                   ? task_source_progress(&part->source)
                   : 0;
    }
    double passes = part->study->bucket_count > 0 ? 2 : 1;
    if (part->study->kind == STUDY_SIZING) {
        const Search *search =
            seed_offset(part) > 0 ? &part->seed_search : &part->study->searches[place_of(part)];
        passes += part->passes_done + search_runs_left(search);
    } else if (part->study->has_objective) {
        passes += (double)seeds_worth_trying(&part->workload,
                                             part->study->run_configs[place_of(part)].scale);
    }
    return (part->passes_done + run_progress(&part->run)) / passes;
}
