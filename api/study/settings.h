// What to simulate, apart from the workload. The same names come in a JSON body, or in the query
// beside a trace.
#ifndef STEPPOOL_API_STUDY_SETTINGS_H
#define STEPPOOL_API_STUDY_SETTINGS_H

#include "api/base/fields.h"
#include "core/sim/study.h"

enum { MAX_RUNS = 1000 };

// An axis is a setting that a sweep may vary. The pool's come first, numbered as in Setting.
enum {
    POOL_AXES = SETTING_CORE_TIMEOUT + 1,
    AXIS_LOAD_FACTOR = POOL_AXES,
    AXIS_DURATION_FACTOR,
    AXIS_COUNT,
};

// Ready to be read into when zeroed but for its kind and its allocator.
typedef struct {
    StudyKind kind;
    Allocator *allocator;
    bool are_in_query;
    ARRAY(Value) axes[AXIS_COUNT]; // empty where the default applies
    Objective objective;
    size_t bucket_count;
    uint64_t seed; // a trace's; a JSON workload has its own
} Settings;

extern const Field SEED_FIELD;
enum { DEFAULT_SEED = 1 };

const char *settings_axis_name(size_t axis);

// Hands back the body's workload unread. Of the query, only `series` goes with JSON.
bool settings_from_json(Settings *settings, json_t *body, const Parameter *query,
                        size_t query_count, json_t **workload, Problem *problem);

// The parameters must not include the trace's own options.
bool settings_from_query(Settings *settings, const Parameter *query, size_t query_count,
                         Problem *problem);

// Places a problem with one setting in its JSON parent, where it has one. Returns false.
bool settings_nest_problem(const Settings *settings, const char *parent, Problem *problem);

void settings_free(Settings *settings);

// For when the query lacks a setting, which is also how JSON that a shell has mangled first shows.
#define TAKEN_AS_TRACE                                                                             \
    "The body does not begin with {, so it was taken as a trace, whose settings go in the query."

#endif
