// The top of a scenario, its incidents, and what the other parts share.
#include "api/study/scenario/input/reader.h"

#include "api/base/tree/nearest.h"
#include "api/study/workload_reader.h"
#include "core/executor/names.h"

enum { DEFAULT_REPLICATIONS = 5, LONG_TABLE = 64 };

#define MAX_SECONDS ((double)MAX_TASK_MICROS / SECOND_MICROS)
#define FACTOR .type = FIELD_NUMBER, .min = 0.001, .max = 1e6

const char *const STATION_SECTIONS[] = {"pools", "resources", "cpus"};

const Field CALLER_FIELDS[] = {
    {"timeoutMillis", FIELD_NUMBER, .min = 0.001, .max = MAX_SECONDS * 1000},
    {"retries", FIELD_INTEGER, .min = 0, .max = 10000},
    {"backoffMillis", FIELD_MILLIS},
    {"backoffFactor", FIELD_NUMBER, .min = 0, .max = 1000},
    {"jitter", FIELD_NUMBER, .min = 0, .max = 1},
    {"retryBudget", FIELD_NUMBER, .min = 0, .max = 10000},
};

Caller reader_make_caller(int task, const Value values[CALLER_FIELD_COUNT]) {
    return (Caller){
        .task = task,
        .copies = 1,
        .timeout_micros = value_micros_or(values[0], NEVER),
        .retries = (int)values[1].integer,
        .backoff_micros = values[2].number * 1000,
        .backoff_factor = value_number_or(values[3], 2),
        .jitter = values[4].number,
        .retry_budget = value_number_or(values[5], INFINITY),
    };
}

bool reader_check_section(ScenarioReader *reader, const char *key, json_t *section, int most) {
    Problem *problem = reader->problem;
    if (json_object_size(section) > (size_t)most) {
        return problem_invalid(problem, key, "has %zu names, and the limit is %d.",
                               json_object_size(section), most);
    }
    const char *name;
    json_t *part;
    json_object_foreach (section, name, part) {
        Value value;
        if (!name_is_valid(name, strlen(name))) {
            problem_invalid(
                problem, name,
                "is not a legal name. Use 1 to 100 letters (A-Z, a-z), digits, _ or -.");
            return problem_within(problem, "%s", key);
        }
        if (!field_read_json(part, &(Field){name, FIELD_OBJECT, .required = true}, &value,
                             problem)) {
            return problem_within(problem, "%s", key);
        }
    }
    return true;
}

static bool refuse_name(ScenarioReader *reader, const char *field, const char *section,
                        const char *name) {
    enum { MOST_LISTED = 8 };
    json_t *known = json_object_get(reader->root, section);
    problem_invalid(reader->problem, field, "names \"%.100s\", which is not among the %s", name,
                    section);
    const char *separator = ": ";
    for (void *part = json_object_iter(known); part && json_object_size(known) <= MOST_LISTED;
         part = json_object_iter_next(known, part)) {
        problem_append(reader->problem, "%s%.40s", separator, json_object_iter_key(part));
        separator = ", ";
    }
    problem_append(reader->problem, "%s", json_object_size(known) > 0 ? "." : "; there are none.");
    return nearest_suggest_key(known, name, reader->problem);
}

bool reader_find_task(ScenarioReader *reader, const char *field, const char *name, int *task) {
    for (*task = 0; *task < reader->scenario.task_count; ++*task) {
        if (strcmp(reader->scenario.tasks[*task].name, name) == 0) {
            return true;
        }
    }
    return refuse_name(reader, field, "tasks", name);
}

bool reader_find_station(ScenarioReader *reader, const char *field, StationKind kind,
                         const char *name, int *station) {
    for (*station = 0; *station < reader->scenario.station_count; ++*station) {
        const Station *known = &reader->scenario.stations[*station];
        if (known->kind == kind && strcmp(known->name, name) == 0) {
            return true;
        }
    }
    return refuse_name(reader, field, STATION_SECTIONS[kind], name);
}

const KnownTable *reader_find_table(const ScenarioReader *reader, const json_t *json) {
    for (size_t i = 0; i < reader->tables->count; i++) {
        if (reader->tables->items[i].json == json) {
            return &reader->tables->items[i];
        }
    }
    return NULL;
}

void reader_keep_table(ScenarioReader *reader, const KnownTable *table) {
    if (table->durations.count >= LONG_TABLE &&
        ARRAY_RESERVE(document_scratch(), *reader->tables, 1)) {
        ARRAY_PUSH(*reader->tables, *table);
    }
}

static bool read_constant(ScenarioReader *reader, const char *field, json_t *json,
                          Durations *durations) {
    Value millis;
    if (!field_read_json(json, &(Field){field, .required = true, FIELD_MILLIS}, &millis,
                         reader->problem)) {
        return problem_append(reader->problem, " It can also be a distribution, such as "
                                               "{distribution: EXPONENTIAL, meanMillis: 50}.");
    }
    *durations = (Durations){DURATIONS_CONSTANT, .low_micros = millis.number * 1000};
    return true;
}

bool reader_read_length(ScenarioReader *reader, const char *field, json_t *json,
                        KnownTable *length) {
    const KnownTable *known = json_is_object(json) ? reader_find_table(reader, json) : NULL;
    if (known) {
        *length = *known;
        return true;
    }
    WorkloadStorage storage = {.allocator = document_scratch()};
    if (!json_is_object(json)) {
        if (!read_constant(reader, field, json, &length->durations)) {
            return false;
        }
    } else if (!workload_read_durations(&storage, json, &length->durations, reader->problem)) {
        return problem_within(reader->problem, "%s", field);
    }
    durations_prepare(&length->durations);
    length->json = json;
    length->moments = durations_moments(&length->durations);
    reader_keep_table(reader, length);
    return true;
}

static bool read_slowed_part(ScenarioReader *reader, const char *path, Incident *incident) {
    static const char TASKS[] = "tasks.";
    static const char RESOURCES[] = "resources.";
    if (strncmp(path, TASKS, strlen(TASKS)) == 0) {
        return reader_find_task(reader, "slow", path + strlen(TASKS), &incident->task);
    }
    if (strncmp(path, RESOURCES, strlen(RESOURCES)) == 0) {
        return reader_find_station(reader, "slow", STATION_RESOURCE, path + strlen(RESOURCES),
                                   &incident->resource);
    }
    return problem_invalid(reader->problem, "slow",
                           "must be tasks.NAME or resources.NAME; got \"%.100s\".", path);
}

static bool read_incident(ScenarioReader *reader, json_t *object, Incident *incident) {
    enum { AT, SECONDS, SLOW, TIMES, COUNT };
    static const Field MEMBERS[COUNT] = {
        [AT] = {"atSeconds", FIELD_NUMBER, true, .min = 0, .max = MAX_SECONDS},
        [SECONDS] = {"seconds", FIELD_NUMBER, true, .min = 0, .max = MAX_SECONDS},
        [SLOW] = {"slow", FIELD_TEXT, .required = true},
        [TIMES] = {"factor", .required = true, FACTOR},
    };
    Value values[COUNT];
    if (!fields_read_object(object, (Fields)FIELDS(MEMBERS), values, reader->problem)) {
        return false;
    }
    *incident = (Incident){
        .start_micros = llround(values[AT].number * SECOND_MICROS),
        .end_micros = llround((values[AT].number + values[SECONDS].number) * SECOND_MICROS),
        .factor = values[TIMES].number,
        .task = -1,
        .resource = NO_STATION,
    };
    return read_slowed_part(reader, values[SLOW].text, incident);
}

static bool read_incidents(ScenarioReader *reader, json_t *list) {
    Scenario *scenario = &reader->scenario;
    size_t count = json_array_size(list);
    if (count > MAX_INCIDENTS) {
        return problem_invalid(reader->problem, "incidents", "has %zu items, and the limit is %d.",
                               count, MAX_INCIDENTS);
    }
    scenario->incident_count = (int)count;
    READER_ALLOC(scenario->incidents, count);
    for (size_t i = 0; i < count; i++) {
        if (!read_incident(reader, json_array_get(list, i), &scenario->incidents[i])) {
            return problem_within(reader->problem, "incidents[%zu]", i);
        }
    }
    return true;
}

enum {
    SECONDS,
    WARMUP,
    SEED,
    REPLICATIONS,
    LOAD,
    DURATION,
    POOLS,
    RESOURCES,
    CPUS,
    TASKS,
    SOURCES,
    INCIDENTS,
    OBJECTIVE,
    VARY,
    TUNE,
    WARNINGS,
    TOP_COUNT
};

static const Field TOP[TOP_COUNT] = {
    [SECONDS] = {"seconds", FIELD_NUMBER, true, .min = 0.000001, .max = MAX_SECONDS},
    [WARMUP] = {"warmupSeconds", FIELD_NUMBER, .min = 0, .max = MAX_SECONDS},
    [SEED] = {"seed", FIELD_INTEGER, ANY_SIZE},
    [REPLICATIONS] = {"replications", FIELD_INTEGER, .min = 1, .max = MAX_REPLICATIONS},
    [LOAD] = {"loadFactor", FACTOR},
    [DURATION] = {"durationFactor", FACTOR},
    [POOLS] = {"pools", .type = FIELD_OBJECT},
    [RESOURCES] = {"resources", .type = FIELD_OBJECT},
    [CPUS] = {"cpus", .type = FIELD_OBJECT},
    [TASKS] = {"tasks", FIELD_OBJECT, .required = true},
    [SOURCES] = {"sources", FIELD_OBJECT, .required = true},
    [INCIDENTS] = {"incidents", .type = FIELD_ARRAY},
    [OBJECTIVE] = {"objective", .type = FIELD_OBJECT},
    [VARY] = {"vary", .type = FIELD_OBJECT},
    [TUNE] = {"tune", .type = FIELD_ARRAY},
    [WARNINGS] = {"warnings", .type = FIELD_OBJECT},
};

bool scenario_read(ScenarioReader *reader, json_t *root) {
    Value values[TOP_COUNT];
    if (!fields_read_object(root, (Fields)FIELDS(TOP), values, reader->problem)) {
        return false;
    }
    reader->root = root;
    reader->scenario = (Scenario){
        .end_micros = llround(values[SECONDS].number * SECOND_MICROS),
        .warmup_micros = llround(values[WARMUP].number * SECOND_MICROS),
        .seed = (uint64_t)value_integer_or(values[SEED], 1),
        .replications = (int)value_integer_or(values[REPLICATIONS], DEFAULT_REPLICATIONS),
        .load_factor = value_number_or(values[LOAD], 1),
        .duration_factor = value_number_or(values[DURATION], 1),
    };
    if (reader->scenario.warmup_micros >= reader->scenario.end_micros) {
        return problem_invalid(reader->problem, "warmupSeconds",
                               "must be less than seconds, which includes it.");
    }
    if (!reader_read_stations(reader) || !reader_name_tasks(reader, values[TASKS].json) ||
        !read_incidents(reader, values[INCIDENTS].json) ||
        !reader_read_tasks(reader, values[TASKS].json)) {
        return false;
    }
    return reader_read_sources(reader, values[SOURCES].json, values[OBJECTIVE].json);
}
