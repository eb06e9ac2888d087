// A study is all the simulation that one question needs: a sweep over configs, or a sizing. It is
// split into parts, and no two parts write the same memory. So any threads may run the parts, in
// any order, and the answer is the same.
#ifndef STEPPOOL_CORE_SIM_STUDY_H
#define STEPPOOL_CORE_SIM_STUDY_H

#include "core/sim/seeds.h"

typedef enum { STUDY_SWEEP, STUDY_SIZING } StudyKind;

typedef struct {
    // The question, whose pointers are borrowed.
    StudyKind kind;
    Workload workload;
    const RunConfig *run_configs; // a sizing has one, whose thread counts mean nothing
    size_t run_count;
    Objective objective;
    bool has_objective;  // for a sweep; a sizing always has one
    size_t bucket_count; // of each timeline; 0 for none

    // The answer, once every part has finished.
    Demand demand;   // unscaled
    RunResult *runs; // a sweep's, one for each config
    Search searches[SEARCH_COUNT];
    OtherSeeds other_seeds;
    Bucket *buckets; // for all the timelines
} Study;

// Makes room for the answer. study_destroy must follow, even if memory runs out.
bool study_prepare(Study *study, Allocator *allocator);
void study_destroy(Study *study, Allocator *allocator);

size_t study_part_count(const Study *study);

// Once those parts have finished: returns how many more there are, which size for other seeds.
// Their indexes follow on from study_part_count.
size_t study_add_seed_parts(Study *study);

// A part is a series of passes over the workload. It belongs to one thread at a time, and must not
// move.
typedef struct {
    Study *study;
    Allocator *allocator;
    size_t index;
    enum { PASS_NONE, PASS_MEASURE, PASS_RUN } pass;
    int passes_done;
    RunResult *result; // where the run's result goes; NULL for a search's try
    Workload workload; // the study's, with the part's seed
    Search seed_search;
    TaskSource source;
    DemandMeter meter;
    Run run;
} StudyPart;

void study_part_begin(StudyPart *part, Study *study, size_t index, Allocator *allocator);

// Does one slice of the work, which is about 50 microseconds.
SimStatus study_part_advance(StudyPart *part);

// Roughly how much of the part is done, from 0 to 1.
double study_part_progress(const StudyPart *part);

// Gives back the memory of a part, finished or not. Takes a zeroed one too.
void study_part_end(StudyPart *part);

#endif
