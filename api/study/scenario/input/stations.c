// Pools, resources and CPUs.
#include "api/study/scenario/input/reader.h"

enum { DEFAULT_KEEP_ALIVE_MICROS = 60000000 };

static bool read_pool(ScenarioReader *reader, json_t *object, Station *pool) {
    enum { ORDER = SETTING_CORE_TIMEOUT + 1, MAX_QUEUE, COUNT };
    static const Field MEMBERS[COUNT] = {
        [SETTING_MODEL] = {"model", FIELD_CHOICE, .choices = MODEL_NAMES + MODEL_JDK},
        [SETTING_CORE_SIZE] = {"corePoolSize", FIELD_INTEGER, true, ANY_SIZE},
        [SETTING_MAX_SIZE] = {"maximumPoolSize", FIELD_INTEGER, ANY_SIZE},
        [SETTING_KEEP_ALIVE] = {"keepAliveMillis", FIELD_NUMBER, .min = 0, .max = 1e12},
        [SETTING_QUEUE_CAPACITY] = {"queueCapacity", FIELD_INTEGER, ANY_SIZE},
        [SETTING_POLICY] = {"rejectionPolicy", FIELD_CHOICE, .choices = POLICY_NAMES},
        [SETTING_CORE_TIMEOUT] = {"allowCoreThreadTimeOut", .type = FIELD_BOOLEAN},
        [ORDER] = {"queueOrder", FIELD_CHOICE, .choices = QUEUE_ORDER_NAMES},
        [MAX_QUEUE] = {"maxQueueMillis", FIELD_MILLIS},
    };
    Value values[COUNT];
    if (!fields_read_object(object, (Fields)FIELDS(MEMBERS), values, reader->problem)) {
        return false;
    }
    ConfigPatch patch = {
        .values.model = (Model)(MODEL_JDK + values[SETTING_MODEL].choice),
        .values.core_size = values[SETTING_CORE_SIZE].integer,
        .values.max_size = values[SETTING_MAX_SIZE].integer,
        .values.keep_alive_steps =
            value_micros_or(values[SETTING_KEEP_ALIVE], DEFAULT_KEEP_ALIVE_MICROS),
        .values.queue_capacity = value_integer_or(values[SETTING_QUEUE_CAPACITY], QUEUE_UNBOUNDED),
        .values.policy = (Policy)values[SETTING_POLICY].choice,
        .values.allow_core_timeout = values[SETTING_CORE_TIMEOUT].boolean,
        .given = values[SETTING_MAX_SIZE].given ? ~0U : ~(1U << SETTING_MAX_SIZE),
    };
    pool->config = config_with_defaults(&patch);
    ConfigViolation violation = config_check(&pool->config);
    if (violation.rule) {
        reader->has_illegal_pool = true;
        return problem_invalid(reader->problem, MEMBERS[violation.setting].name, "%s.",
                               violation.rule);
    }
    pool->capacity = (double)config_reachable_size(&pool->config);
    pool->queue_order = (QueueOrder)values[ORDER].choice;
    pool->max_wait_micros = value_micros_or(values[MAX_QUEUE], NEVER);
    return true;
}

static bool read_resource(ScenarioReader *reader, json_t *object, Station *resource) {
    static const Field MEMBERS[] = {
        {"size", FIELD_INTEGER, true, .min = 1, .max = INT32_MAX},
        {"timeoutMillis", FIELD_MILLIS},
    };
    Value values[COUNT_OF(MEMBERS)];
    if (!fields_read_object(object, (Fields)FIELDS(MEMBERS), values, reader->problem)) {
        return false;
    }
    resource->capacity = (double)values[0].integer;
    resource->max_wait_micros = value_micros_or(values[1], NEVER);
    return true;
}

static bool read_cpu(ScenarioReader *reader, json_t *object, Station *cpu) {
    static const Field CORES = {"cores", FIELD_NUMBER, true, .min = 0.001, .max = 1e6};
    Value cores;
    if (!fields_read_object(object, (Fields){&CORES, 1}, &cores, reader->problem)) {
        return false;
    }
    cpu->capacity = cores.number;
    cpu->max_wait_micros = NEVER;
    return true;
}

bool reader_read_stations(ScenarioReader *reader) {
    static bool (*const READERS[STATION_KIND_COUNT])(ScenarioReader *, json_t *, Station *) = {
        read_pool, read_resource, read_cpu};
    Scenario *scenario = &reader->scenario;
    size_t count = 0;
    for (StationKind kind = 0; kind < STATION_KIND_COUNT; kind++) {
        json_t *section = json_object_get(reader->root, STATION_SECTIONS[kind]);
        if (!reader_check_section(reader, STATION_SECTIONS[kind], section,
                                  MAX_STATIONS_OF_A_KIND)) {
            return false;
        }
        count += json_object_size(section);
    }
    READER_ALLOC(scenario->stations, count);
    for (StationKind kind = 0; kind < STATION_KIND_COUNT; kind++) {
        json_t *section = json_object_get(reader->root, STATION_SECTIONS[kind]);
        const char *name;
        json_t *object;
        json_object_foreach (section, name, object) {
            Station *station = &scenario->stations[scenario->station_count++];
            *station = (Station){.kind = kind, .name = name};
            if (!READERS[kind](reader, object, station)) {
                return problem_within(reader->problem, "%s.%s", STATION_SECTIONS[kind], name);
            }
        }
    }
    return true;
}
