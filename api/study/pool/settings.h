// What to simulate, apart from the workload. The same names come in a JSON document, or as
// parameters beside a trace.
#ifndef STEPPOOL_API_STUDY_POOL_SETTINGS_H
#define STEPPOOL_API_STUDY_POOL_SETTINGS_H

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

// How a load factor above 1 grows a recording.
typedef enum { SCALING_INDEPENDENT, SCALING_REPEAT } Scaling;

// Ready to be read into when zeroed but for its kind and its allocator.
typedef struct {
    StudyKind kind;
    Allocator *allocator;
    bool are_parameters;
    ARRAY(Value) axes[AXIS_COUNT]; // empty where the default applies
    Objective objective;
    bool has_objective;
    Scaling scaling;
    size_t bucket_count;
    uint64_t seed; // a trace's; a JSON workload has its own
} Settings;

extern const Field SEED_FIELD;
enum { DEFAULT_SEED = 1 };

const char *settings_axis_name(size_t axis);
bool settings_is_axis(const char *name);

// The name of the limit that a violation breaks.
const char *settings_limit_name(Violation violation);

// Hands back the document's workload unread. Of the parameters, only `series` goes with JSON.
bool settings_from_json(Settings *settings, json_t *document, const Parameter *parameters,
                        size_t parameter_count, json_t **workload, Problem *problem);

// The parameters must not include the trace's own options.
bool settings_from_parameters(Settings *settings, const Parameter *parameters,
                              size_t parameter_count, Problem *problem);

// After problem_invalid for one setting: marks it as an option, or places it in its JSON parent,
// which may be NULL. Returns false.
bool settings_locate_problem(const Settings *settings, const char *parent, Problem *problem);

enum { RULE_TEMPLATE_SIZE = 256 };

// Makes a template of a ConfigViolation's rule, in which the settings that it names are options.
const char *settings_rule_template(const char *rule, char template[RULE_TEMPLATE_SIZE]);

void settings_free(Settings *settings);

#endif
