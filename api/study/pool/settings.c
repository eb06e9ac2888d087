#include "api/study/pool/settings.h"

#include <assert.h>
#include <stdio.h>

#include "api/base/phrases.h"

enum {
    OBJECTIVE_AT = AXIS_COUNT,
    P99_WAIT = OBJECTIVE_AT,
    P99_RESPONSE,
    MEAN_WAIT,
    LOST_FRACTION,
    SETTING_COUNT,
    OBJECTIVE_COUNT = SETTING_COUNT - OBJECTIVE_AT,
};

enum { MAX_BUCKETS = 2000, ITEM_SIZE = 64 };

#define MILLIS .type = FIELD_NUMBER, .min = 0, .max = 1e12
#define FACTOR .type = FIELD_NUMBER, .min = 0.001, .max = 1e6

static const Field SETTINGS[SETTING_COUNT] = {
    [SETTING_MODEL] = {"model", FIELD_CHOICE, .choices = MODEL_NAMES + MODEL_JDK},
    [SETTING_CORE_SIZE] = {"corePoolSize", FIELD_INTEGER, ANY_SIZE},
    [SETTING_MAX_SIZE] = {"maximumPoolSize", FIELD_INTEGER, ANY_SIZE},
    [SETTING_KEEP_ALIVE] = {"keepAliveMillis", MILLIS},
    [SETTING_QUEUE_CAPACITY] = {"queueCapacity", FIELD_INTEGER, ANY_SIZE},
    [SETTING_POLICY] = {"rejectionPolicy", FIELD_CHOICE, .choices = POLICY_NAMES},
    [SETTING_CORE_TIMEOUT] = {"allowCoreThreadTimeOut", .type = FIELD_BOOLEAN},
    [AXIS_LOAD_FACTOR] = {"loadFactor", FACTOR},
    [AXIS_DURATION_FACTOR] = {"durationFactor", FACTOR},
    [P99_WAIT] = {"p99WaitMillis", MILLIS},
    [P99_RESPONSE] = {"p99ResponseMillis", MILLIS},
    [MEAN_WAIT] = {"meanWaitMillis", MILLIS},
    [LOST_FRACTION] = {"lostFraction", FIELD_NUMBER, .min = 0, .max = 1},
};

static const Field SERIES_FIELD = {"series", FIELD_INTEGER, .min = 1, .max = MAX_BUCKETS};
static const char *const SCALING_NAMES[] = {"INDEPENDENT", "REPEAT", NULL};
static const Field SCALING_FIELD = {"scaling", FIELD_CHOICE, .choices = SCALING_NAMES};
const Field SEED_FIELD = {"seed", FIELD_INTEGER, ANY_SIZE};

const char *settings_axis_name(size_t axis) {
    return SETTINGS[axis].name;
}

bool settings_is_axis(const char *name) {
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        if (strcmp(name, settings_axis_name(axis)) == 0) {
            return true;
        }
    }
    return false;
}

const char *settings_limit_name(Violation violation) {
    static const size_t LIMITS[VIOLATION_COUNT] = {
        [VIOLATION_LOST_FRACTION] = LOST_FRACTION,
        [VIOLATION_P99_WAIT] = P99_WAIT,
        [VIOLATION_MEAN_WAIT] = MEAN_WAIT,
        [VIOLATION_P99_RESPONSE] = P99_RESPONSE,
    };
    assert(violation != VIOLATION_NONE);
    return violation == VIOLATION_OVERLOADED ? "offeredLoad" : SETTINGS[LIMITS[violation]].name;
}

bool settings_locate_problem(const Settings *settings, const char *parent, Problem *problem) {
    if (problem->code != PROBLEM_INVALID) {
        return false;
    }
    if (settings->are_parameters) {
        return problem_mark_option(problem);
    }
    return parent ? problem_within(problem, "%s", parent) : false;
}

// The name of the pool's setting that the text begins with, or NULL.
static const char *leading_setting(const char *text) {
    for (size_t axis = 0; axis < POOL_AXES; axis++) {
        const char *name = settings_axis_name(axis);
        if (axis != SETTING_MODEL && strncmp(text, name, strlen(name)) == 0) { // a common word
            return name;
        }
    }
    return NULL;
}

const char *settings_rule_template(const char *rule, char template[RULE_TEMPLATE_SIZE]) {
    assert(!strchr(rule, '%'));
    size_t used = 0;
    while (*rule) {
        const char *name = leading_setting(rule);
        assert(used + (name ? strlen(name) + strlen("{{}}") : 1) < RULE_TEMPLATE_SIZE);
        if (name) {
            used += (size_t)snprintf(template + used, RULE_TEMPLATE_SIZE - used, "{{%s}}", name);
            rule += strlen(name);
        } else {
            template[used++] = *rule++;
        }
    }
    template[used] = '\0';
    return template;
}

void settings_free(Settings *settings) {
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        ARRAY_FREE(settings->allocator, settings->axes[axis]);
    }
    *settings = (Settings){.kind = settings->kind, .allocator = settings->allocator};
}

static bool add_to_axis(Settings *settings, size_t axis, Value value, Problem *problem) {
    size_t count = settings->axes[axis].count;
    if (settings->kind == STUDY_SIZING && (axis == SETTING_CORE_SIZE || axis == SETTING_MAX_SIZE)) {
        return problem_invalid(problem, settings_axis_name(axis),
                               "is what sizing finds, so leave it out. " PHRASE_SIMULATE
                               " tries given sizes.");
    }
    if (count == MAX_RUNS) {
        return problem_invalid(problem, settings_axis_name(axis), "has more than %d values.",
                               MAX_RUNS);
    }
    if (!ARRAY_RESERVE(settings->allocator, settings->axes[axis], 1)) {
        return problem_out_of_memory(problem);
    }
    ARRAY_PUSH(settings->axes[axis], value);
    return true;
}

static bool allow_list(const Settings *settings, size_t axis, Problem *problem) {
    if (settings->kind == STUDY_SIZING) {
        return problem_invalid(problem, settings_axis_name(axis),
                               "must be one value when sizing. " PHRASE_SIMULATE " takes lists.");
    }
    return true;
}

static bool add_json_item(Settings *settings, size_t axis, const char *name, json_t *item,
                          Problem *problem) {
    Field field = SETTINGS[axis];
    field.name = name;
    field.required = true;
    Value value;
    return field_read_json(item, &field, &value, problem) &&
           add_to_axis(settings, axis, value, problem);
}

static bool read_json_axis(Settings *settings, size_t axis, Value given, Problem *problem) {
    if (!given.given) {
        return true;
    }
    if (!json_is_array(given.json)) {
        return add_json_item(settings, axis, settings_axis_name(axis), given.json, problem);
    }
    if (json_array_size(given.json) == 0) {
        return problem_invalid(problem, settings_axis_name(axis),
                               "is an empty list; give at least one value.");
    }
    bool read = allow_list(settings, axis, problem);
    for (size_t i = 0; read && i < json_array_size(given.json); i++) {
        char name[PROBLEM_FIELD_SIZE];
        snprintf(name, sizeof name, "%s[%zu]", settings_axis_name(axis), i);
        read = add_json_item(settings, axis, name, json_array_get(given.json, i), problem);
    }
    return read;
}

static bool read_text_axis(Settings *settings, size_t axis, const char *text, Problem *problem) {
    if (strchr(text, ',') && !allow_list(settings, axis, problem)) {
        return false;
    }
    do {
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        char item[ITEM_SIZE] = "";
        if (length >= sizeof item) {
            return problem_invalid(problem, settings_axis_name(axis),
                                   "has a value of over %d bytes.", ITEM_SIZE - 1);
        }
        memcpy(item, text, length);
        Value value;
        if (!field_read_text(item, &SETTINGS[axis], &value, problem) ||
            !add_to_axis(settings, axis, value, problem)) {
            return false;
        }
        text += length;
    } while (*text++ == ',');
    return true;
}

static double limit_or_none(Value value) {
    return value.given ? value.number : INFINITY;
}

// `values` are indexed as SETTINGS is.
static Objective objective_from(const Value *values) {
    return (Objective){
        .p99_wait_millis = limit_or_none(values[P99_WAIT]),
        .p99_response_millis = limit_or_none(values[P99_RESPONSE]),
        .mean_wait_millis = limit_or_none(values[MEAN_WAIT]),
        .lost_fraction = values[LOST_FRACTION].number,
    };
}

static bool read_json_objective(Settings *settings, Value given, Problem *problem) {
    Value values[SETTING_COUNT] = {0};
    Fields fields = {SETTINGS + OBJECTIVE_AT, OBJECTIVE_COUNT};
    if (given.given && !fields_read_object(given.json, fields, values + OBJECTIVE_AT, problem)) {
        return problem_within(problem, "objective");
    }
    settings->objective = objective_from(values);
    settings->has_objective = given.given;
    return true;
}

static bool read_json_pool(Settings *settings, Value given, Problem *problem) {
    Field fields[POOL_AXES];
    Value values[POOL_AXES] = {0};
    for (size_t axis = 0; axis < POOL_AXES; axis++) {
        fields[axis] = (Field){settings_axis_name(axis), .type = FIELD_ANY};
    }
    bool read =
        !given.given || fields_read_object(given.json, (Fields)FIELDS(fields), values, problem);
    for (size_t axis = 0; read && axis < POOL_AXES; axis++) {
        read = read_json_axis(settings, axis, values[axis], problem);
    }
    if (!read) {
        return settings_locate_problem(settings, "pool", problem);
    }
    return true;
}

static bool read_parameters_beside_json(Settings *settings, const Parameter *parameters,
                                        size_t count, Problem *problem) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(parameters[i].name, SERIES_FIELD.name) != 0) {
            return problem_invalid(
                problem, parameters[i].name,
                "is not a known " PHRASE_PARAMETER " " PHRASE_BESIDE_JSON
                ", which holds all the settings; only {{series}} is. " PHRASE_SETTINGS_BESIDE_TRACE
                " beside a trace.");
        }
    }
    Value series;
    bool read =
        fields_read_parameters(parameters, count, (Fields){&SERIES_FIELD, 1}, &series, problem);
    settings->bucket_count = (size_t)series.integer;
    return read;
}

bool settings_from_json(Settings *settings, json_t *document, const Parameter *parameters,
                        size_t parameter_count, json_t **workload, Problem *problem) {
    enum { WORKLOAD, POOL, LOAD, DURATION, SCALING, OBJECTIVE, COUNT };
    const Field fields[COUNT] = {
        [WORKLOAD] = {"workload", FIELD_OBJECT, .required = true},
        [POOL] = {"pool", .type = FIELD_OBJECT},
        [LOAD] = {settings_axis_name(AXIS_LOAD_FACTOR), .type = FIELD_ANY},
        [DURATION] = {settings_axis_name(AXIS_DURATION_FACTOR), .type = FIELD_ANY},
        [SCALING] = SCALING_FIELD,
        [OBJECTIVE] = {"objective", .type = FIELD_OBJECT},
    };
    Value values[COUNT] = {0};
    bool read = fields_read_object(document, (Fields)FIELDS(fields), values, problem) &&
                read_parameters_beside_json(settings, parameters, parameter_count, problem) &&
                read_json_pool(settings, values[POOL], problem) &&
                read_json_axis(settings, AXIS_LOAD_FACTOR, values[LOAD], problem) &&
                read_json_axis(settings, AXIS_DURATION_FACTOR, values[DURATION], problem) &&
                read_json_objective(settings, values[OBJECTIVE], problem);
    settings->scaling = (Scaling)values[SCALING].choice;
    *workload = values[WORKLOAD].json;
    return read;
}

// An unknown name may be meant for the trace, whose options are not among the known ones here.
static void mention_trace_options(Fields fields, Problem *problem) {
    for (size_t i = 0; i < fields.count; i++) {
        if (strcmp(problem->field, fields.items[i].name) == 0) {
            return;
        }
    }
    problem_append(
        problem, " Others say how to read a trace, such as {{startColumn}} and {{durationUnit}}.");
}

bool settings_from_parameters(Settings *settings, const Parameter *parameters,
                              size_t parameter_count, Problem *problem) {
    enum { SERIES, SEED, SCALING, SETTINGS_AT, COUNT = SETTINGS_AT + SETTING_COUNT };
    Field fields[COUNT] = {[SERIES] = SERIES_FIELD, [SEED] = SEED_FIELD, [SCALING] = SCALING_FIELD};
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        fields[SETTINGS_AT + i] =
            i < AXIS_COUNT ? (Field){settings_axis_name(i), .type = FIELD_TEXT} : SETTINGS[i];
    }
    Value values[COUNT] = {0};
    settings->are_parameters = true;
    bool read = fields_read_parameters(parameters, parameter_count, (Fields)FIELDS(fields), values,
                                       problem);
    if (!read) {
        mention_trace_options((Fields)FIELDS(fields), problem);
    }
    for (size_t axis = 0; read && axis < AXIS_COUNT; axis++) {
        Value text = values[SETTINGS_AT + axis];
        if (text.given && !read_text_axis(settings, axis, text.text, problem)) {
            return settings_locate_problem(settings, NULL, problem);
        }
    }
    settings->objective = objective_from(values + SETTINGS_AT);
    for (size_t i = OBJECTIVE_AT; i < SETTING_COUNT; i++) {
        settings->has_objective |= values[SETTINGS_AT + i].given;
    }
    settings->bucket_count = (size_t)values[SERIES].integer;
    settings->scaling = (Scaling)values[SCALING].choice;
    settings->seed = (uint64_t)value_integer_or(values[SEED], DEFAULT_SEED);
    return read;
}
