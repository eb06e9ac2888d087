// Turns a question into a study that is ready to run. The question is a JSON document, or a trace
// with its settings as parameters. A plan owns all that its study borrows, and belongs to one
// thread at a time.
#ifndef STEPPOOL_API_STUDY_POOL_PLAN_H
#define STEPPOOL_API_STUDY_POOL_PLAN_H

#include "api/study/pool/sweep.h"
#include "api/study/workload_reader.h"
#include "api/trace/trace.h"

typedef struct {
    Allocator *allocator;
    Settings settings;
    Sweep sweep;
    WorkloadStorage storage;
    TraceReader *trace; // NULL for JSON
    Stretches stretches;
    Study study;
} Plan;

void plan_init(Plan *plan, StudyKind kind, Allocator *allocator);

// These may be slow. After a failure, only plan_free may follow.
bool plan_from_json(Plan *plan, json_t *question, Parameters parameters, Problem *problem);

// Takes a trace piece by piece, at least once. The parameters must last until plan_finish_trace.
bool plan_feed_trace(Plan *plan, Parameters parameters, const char *bytes, size_t length,
                     Problem *problem);
bool plan_finish_trace(Plan *plan, Problem *problem);

// What the trace shows of a full pool; nothing for JSON.
Saturation plan_saturation(const Plan *plan);

// Sets the problem that a study's failure means, and returns false.
bool plan_explain_failure(SimStatus status, Problem *problem);

// Gives back all its memory. May be called again.
void plan_free(Plan *plan);

#endif
