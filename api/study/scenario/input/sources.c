// Sources, and the objectives that they are held to.
#include <stdlib.h>

#include "api/study/scenario/input/reader.h"
#include "api/study/workload_reader.h"

const char *const LIMIT_NAMES[] = {
    [LIMIT_FAILED_FRACTION] = "failedFraction",
    [LIMIT_P99_RESPONSE] = "p99ResponseMillis",
    [LIMIT_MEAN_RESPONSE] = "meanResponseMillis",
    [LIMIT_RECOVERY] = "recoverySeconds",
};

// `object` may be NULL.
static bool read_objective(json_t *object, SourceObjective *objective, Problem *problem) {
    Field fields[LIMIT_COUNT];
    Value values[LIMIT_COUNT] = {0};
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        fields[limit] = (Field){LIMIT_NAMES[limit], FIELD_NUMBER, .min = 0,
                                .max = limit == LIMIT_FAILED_FRACTION ? 1 : 1e12};
    }
    if (object && !fields_read_object(object, (Fields)FIELDS(fields), values, problem)) {
        return problem_within(problem, "objective");
    }
    objective->is_given = object != NULL;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        bool is_zero = object && limit == LIMIT_FAILED_FRACTION;
        objective->limits[limit] = value_number_or(values[limit], is_zero ? 0 : INFINITY);
    }
    return true;
}

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool read_listed_times(ScenarioReader *reader, json_t *list, KnownTable *table) {
    size_t count = json_array_size(list);
    if (count == 0) {
        return problem_invalid(reader->problem, "atMillis", "is empty; give at least one time.");
    }
    double *micros;
    READER_ALLOC(micros, count);
    if (!workload_read_times(list, "atMillis", 9e12, micros, reader->problem)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        micros[i] = round(micros[i]);
    }
    qsort(micros, count, sizeof *micros, compare_times);
    *table = (KnownTable){list, .durations = {.micros = micros, .count = count}};
    reader_keep_table(reader, table);
    return true;
}

static bool read_arrivals(ScenarioReader *reader, json_t *object, Source *source) {
    enum { LISTED = ARRIVALS_EVEN + 1 };
    static const char *const KINDS[] = {"POISSON", "EVEN", "LISTED", NULL};
    static const Field MEMBERS[] = {
        {"distribution", FIELD_CHOICE, true, .choices = KINDS},
        {"atMillis", FIELD_ARRAY, .required = true},
    };
    Value values[COUNT_OF(MEMBERS)];
    if (!field_read_json(json_object_get(object, MEMBERS[0].name), MEMBERS, values,
                         reader->problem)) {
        return false;
    }
    if (values[0].choice != LISTED) {
        WorkloadStorage storage = {.allocator = document_scratch()};
        source->kind = SOURCE_RATE;
        return workload_read_arrivals(&storage, object, &source->arrivals, reader->problem);
    }
    if (!fields_read_object(object, (Fields)FIELDS(MEMBERS), values, reader->problem)) {
        return false;
    }
    KnownTable table = {0};
    const KnownTable *known = reader_find_table(reader, values[1].json);
    if (!known && !read_listed_times(reader, values[1].json, &table)) {
        return false;
    }
    source->kind = SOURCE_LISTED;
    source->listed_micros = (known ? known : &table)->durations.micros;
    source->listed_count = (known ? known : &table)->durations.count;
    return true;
}

enum { TASK, ARRIVALS, USERS, THINK, OBJECTIVE, CALLER, FIELD_COUNT = CALLER + CALLER_FIELD_COUNT };

static bool read_users(ScenarioReader *reader, const Value *values, Source *source) {
    source->kind = SOURCE_USERS;
    source->users = values[USERS].integer;
    if (scenario_users(&reader->scenario, source) > MAX_USERS) {
        return problem_invalid(reader->problem, "users",
                               "times loadFactor is over the limit of %d.", MAX_USERS);
    }
    KnownTable think = {0};
    if (values[THINK].given &&
        !reader_read_length(reader, "thinkMillis", values[THINK].json, &think)) {
        return false;
    }
    source->think = think.durations;
    return true;
}

static bool read_traffic(ScenarioReader *reader, const Value *values, Source *source) {
    Problem *problem = reader->problem;
    if (values[USERS].given && values[ARRIVALS].given) {
        return problem_invalid(problem, "users",
                               "cannot go with arrivals. Give one, or use two sources.");
    }
    if (values[USERS].given) {
        return read_users(reader, values, source);
    }
    if (!values[ARRIVALS].given) {
        return problem_invalid(problem, "arrivals",
                               "is required, as in {distribution: POISSON, ratePerSecond: 100}, "
                               "unless the source has users.");
    }
    if (values[THINK].given) {
        return problem_invalid(problem, "thinkMillis", "is only for a source with users.");
    }
    if (!read_arrivals(reader, values[ARRIVALS].json, source)) {
        return problem_within(problem, "arrivals");
    }
    return true;
}

static bool read_source(ScenarioReader *reader, json_t *object, Source *source) {
    Field fields[FIELD_COUNT] = {
        [TASK] = {"task", FIELD_NAME, .required = true},
        [ARRIVALS] = {"arrivals", .type = FIELD_OBJECT},
        [USERS] = {"users", FIELD_INTEGER, .min = 1, .max = MAX_USERS},
        [THINK] = {"thinkMillis", .type = FIELD_ANY},
        [OBJECTIVE] = {"objective", .type = FIELD_OBJECT},
    };
    memcpy(fields + CALLER, CALLER_FIELDS, sizeof CALLER_FIELDS);
    Value values[FIELD_COUNT];
    int task;
    if (!fields_read_object(object, (Fields)FIELDS(fields), values, reader->problem) ||
        !reader_find_task(reader, "task", values[TASK].text, &task)) {
        return false;
    }
    source->caller = reader_make_caller(task, values + CALLER);
    if (values[OBJECTIVE].given &&
        !read_objective(values[OBJECTIVE].json, &source->objective, reader->problem)) {
        return false;
    }
    return read_traffic(reader, values, source);
}

bool reader_read_sources(ScenarioReader *reader, json_t *section, json_t *objective) {
    Scenario *scenario = &reader->scenario;
    SourceObjective shared;
    if (!reader_check_section(reader, "sources", section, MAX_SOURCES) ||
        !read_objective(objective, &shared, reader->problem)) {
        return false;
    }
    if (json_object_size(section) == 0) {
        return problem_invalid(reader->problem, "sources", "is empty; give at least one source.");
    }
    READER_ALLOC(scenario->sources, json_object_size(section));
    const char *name;
    json_t *object;
    json_object_foreach (section, name, object) {
        Source *source = &scenario->sources[scenario->source_count++];
        *source = (Source){name, .objective = shared};
        if (!read_source(reader, object, source)) {
            return problem_within(reader->problem, "sources.%s", name);
        }
    }
    return true;
}
