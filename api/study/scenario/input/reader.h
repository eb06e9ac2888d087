// Turns a scenario's tree into a checked Scenario. All that it makes lives in the tree's document,
// so every function here must be called within document_build.
#ifndef STEPPOOL_API_STUDY_SCENARIO_INPUT_READER_H
#define STEPPOOL_API_STUDY_SCENARIO_INPUT_READER_H

#include "api/base/document.h"
#include "api/base/fields.h"
#include "core/scenario/scenario.h"

enum { MAX_REPLICATIONS = 1000, MAX_USERS = 1000000 };

// The keys under which each kind of station is listed, and the names of an objective's limits.
extern const char *const STATION_SECTIONS[STATION_KIND_COUNT];
extern const char *const LIMIT_NAMES[LIMIT_COUNT];

// A long list of times that has been read. Settings leave most of a tree as it is, so the
// scenarios that differ only in them can share it.
typedef struct {
    json_t *json;
    Durations durations;
    Moments moments;
} KnownTable;

typedef ARRAY(KnownTable) KnownTables;

// Ready when zeroed but for `tables` and `problem`.
typedef struct {
    KnownTables *tables;
    Problem *problem;

    json_t *root;
    Scenario scenario;
    ARRAY(Step) steps;
    ARRAY(const char *) step_paths; // by step; set for each call
    bool has_illegal_pool;          // the problem is that a pool's settings do not go together
} ScenarioReader;

// It passes over `vary`, `tune` and `warnings`, which belong to questions.
bool scenario_read(ScenarioReader *reader, json_t *root);

// The rest is shared by the reader's files. Each returns false with the problem set.

// The fields of a caller, in this order, for a table of fields to end with.
enum { CALLER_FIELD_COUNT = 6 };
extern const Field CALLER_FIELDS[CALLER_FIELD_COUNT];

Caller reader_make_caller(int task, const Value values[CALLER_FIELD_COUNT]);

// A section is an object of named parts. `section` may be NULL.
bool reader_check_section(ScenarioReader *reader, const char *key, json_t *section, int most);

// `field` is where the name stands.
bool reader_find_task(ScenarioReader *reader, const char *field, const char *name, int *task);
bool reader_find_station(ScenarioReader *reader, const char *field, StationKind kind,
                         const char *name, int *station);

// A number of milliseconds, or a distribution.
bool reader_read_length(ScenarioReader *reader, const char *field, json_t *json,
                        KnownTable *length);
const KnownTable *reader_find_table(const ScenarioReader *reader, const json_t *json);
void reader_keep_table(ScenarioReader *reader, const KnownTable *table);

bool reader_read_stations(ScenarioReader *reader);
bool reader_name_tasks(ScenarioReader *reader, json_t *section);
bool reader_read_tasks(ScenarioReader *reader, json_t *section);
bool reader_read_sources(ScenarioReader *reader, json_t *section, json_t *objective);

// Zeroed items, which live in the document.
#define READER_ALLOC(items, count)                                                                 \
    ((items) = allocator_alloc(document_scratch(), ((size_t)(count) + 1) * sizeof *(items)))

#define FIELD_MILLIS .type = FIELD_NUMBER, .min = 0, .max = (double)MAX_TASK_MICROS / 1000

static inline int64_t value_micros_or(Value millis, int64_t fallback) {
    return millis.given ? llround(millis.number * 1000) : fallback;
}

static inline double value_number_or(Value value, double fallback) {
    return value.given ? value.number : fallback;
}

#endif
