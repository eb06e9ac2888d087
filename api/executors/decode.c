#include "api/executors/decode.h"

#include <stdio.h>

#include "core/executor/executor.h"

// Each command's fields begin with `op`, which a command's own route leaves out.
#define OP_FIELD                                                                                   \
    { "op", FIELD_CHOICE, .required = true, .choices = OP_NAMES }

static const Field BARE_FIELDS[] = {OP_FIELD};
static const Field THREAD_FIELDS[] = {OP_FIELD, {"threadName", FIELD_NAME, .required = true}};
static const Field CANCEL_FIELDS[] = {OP_FIELD, {"taskId", FIELD_NAME, .required = true}};

enum { NAME_AT = 1, DURATION_AT, INTERRUPTIBLE_AT, OPEN_AT, WAITS_AT };
static const Field SUBMIT_FIELDS[] = {
    OP_FIELD,
    [NAME_AT] = {"taskId", .type = FIELD_NAME},
    [DURATION_AT] = {"durationSteps", FIELD_INTEGER, .min = 1, .max = MAX_DURATION_STEPS},
    [INTERRUPTIBLE_AT] = {"interruptible", .type = FIELD_BOOLEAN},
    [OPEN_AT] = {"open", .type = FIELD_BOOLEAN},
    [WAITS_AT] = {"waitsFor", .type = FIELD_ARRAY},
};

enum { FAILED_AT = NAME_AT + 1 };
static const Field COMPLETE_FIELDS[] = {
    OP_FIELD,
    [NAME_AT] = {"taskId", FIELD_NAME, .required = true},
    [FAILED_AT] = {"failed", .type = FIELD_BOOLEAN},
};

enum { STEPS_AT = 1, UNTIL_AT };
static const Field STEP_FIELDS[] = {
    OP_FIELD,
    [STEPS_AT] = {"steps", FIELD_INTEGER, .min = 1, .max = MAX_STEPS_AT_ONCE},
    [UNTIL_AT] = {"until", FIELD_CHOICE, .choices = UNTIL_NAMES},
};

// The settings stand in the order of Setting. Only a creation has the last two.
enum { SETTINGS_AT = 1, THREADS_AT = SETTINGS_AT + SETTING_TERMINATED_HOOK + 1, COMMANDS_AT };
static const Field CONFIG_FIELDS[] = {
    OP_FIELD,
    {"model", FIELD_CHOICE, .choices = MODEL_NAMES},
    {"corePoolSize", FIELD_INTEGER, ANY_SIZE},
    {"maximumPoolSize", FIELD_INTEGER, ANY_SIZE},
    {"keepAliveSteps", FIELD_INTEGER, .max = MAX_DURATION_STEPS},
    {"queueCapacity", FIELD_INTEGER, ANY_SIZE},
    {"rejectionPolicy", FIELD_CHOICE, .choices = POLICY_NAMES},
    {"allowCoreThreadTimeOut", .type = FIELD_BOOLEAN},
    {"terminatedHookSteps", FIELD_INTEGER, .max = MAX_DURATION_STEPS},
    [THREADS_AT] = {"threads", .type = FIELD_ARRAY},
    [COMMANDS_AT] = {"commands", .type = FIELD_ARRAY},
};

enum { MAX_FIELDS = COUNT_OF(CONFIG_FIELDS) };

static const Fields FIELDS_BY_OP[] = {
    [OP_ADD_THREAD] = FIELDS(THREAD_FIELDS),
    [OP_SHUTDOWN_THREAD] = FIELDS(THREAD_FIELDS),
    [OP_SUBMIT_TASK] = FIELDS(SUBMIT_FIELDS),
    [OP_CANCEL_TASK] = FIELDS(CANCEL_FIELDS),
    [OP_STEP] = FIELDS(STEP_FIELDS),
    [OP_SHUTDOWN] = FIELDS(BARE_FIELDS),
    [OP_SHUTDOWN_NOW] = FIELDS(BARE_FIELDS),
    [OP_PRESTART] = FIELDS(BARE_FIELDS),
    [OP_CONFIGURE] = {CONFIG_FIELDS, THREADS_AT},
    [OP_COMPLETE_TASK] = FIELDS(COMPLETE_FIELDS),
};

static bool read_without_op(json_t *object, Fields fields, Value *values, Problem *problem) {
    return fields_read_object(object, (Fields){fields.items + 1, fields.count - 1}, values + 1,
                              problem);
}

const char *decode_setting_name(Setting setting) {
    return CONFIG_FIELDS[SETTINGS_AT + setting].name;
}

bool decode_explain_violation(ConfigViolation violation, Problem *problem) {
    return problem_invalid(problem, decode_setting_name(violation.setting), "%s.", violation.rule);
}

static ConfigPatch patch_from(const Value *values) {
    const Value *settings = values + SETTINGS_AT;
    ConfigPatch patch = {
        .values.model = (Model)settings[SETTING_MODEL].choice,
        .values.core_size = settings[SETTING_CORE_SIZE].integer,
        .values.max_size = settings[SETTING_MAX_SIZE].integer,
        .values.keep_alive_steps = settings[SETTING_KEEP_ALIVE].integer,
        .values.queue_capacity = settings[SETTING_QUEUE_CAPACITY].integer,
        .values.policy = (Policy)settings[SETTING_POLICY].choice,
        .values.allow_core_timeout = settings[SETTING_CORE_TIMEOUT].boolean,
        .values.terminated_hook_steps = (int32_t)settings[SETTING_TERMINATED_HOOK].integer,
    };
    for (unsigned setting = 0; setting <= SETTING_TERMINATED_HOOK; setting++) {
        patch.given |= (unsigned)settings[setting].given << setting;
    }
    return patch;
}

static bool config_from(const Value *values, Config *config, Problem *problem) {
    ConfigPatch patch = patch_from(values);
    if (!config_patch_has(&patch, SETTING_CORE_SIZE)) {
        return problem_invalid(problem, decode_setting_name(SETTING_CORE_SIZE),
                               "is required, as in {\"corePoolSize\":2}.");
    }
    *config = config_with_defaults(&patch);
    ConfigViolation violation = config_check(config);
    if (violation.rule) {
        return decode_explain_violation(violation, problem);
    }
    return true;
}

bool decode_config(json_t *object, Config *config, Problem *problem) {
    Value values[MAX_FIELDS];
    if (!read_without_op(object, FIELDS_BY_OP[OP_CONFIGURE], values, problem)) {
        return false;
    }
    return config_from(values, config, problem);
}

bool decode_creation(json_t *object, Config *config, json_t **threads, json_t **commands,
                     Problem *problem) {
    Value values[MAX_FIELDS];
    if (!read_without_op(object, (Fields)FIELDS(CONFIG_FIELDS), values, problem)) {
        return false;
    }
    *threads = values[THREADS_AT].given ? values[THREADS_AT].json : NULL;
    *commands = values[COMMANDS_AT].given ? values[COMMANDS_AT].json : NULL;
    return config_from(values, config, problem);
}

// An entry of the array `list`.
static bool read_listed_name(json_t *name, const char *list, size_t index, Value *value,
                             Problem *problem) {
    char path[PROBLEM_FIELD_SIZE];
    snprintf(path, sizeof path, "%s[%zu]", list, index);
    return field_read_json(name, &(Field){path, FIELD_NAME, .required = true}, value, problem);
}

static const char *id_in_array(const void *array, size_t index) {
    return json_string_value(json_array_get(array, index));
}

static bool read_waits(json_t *array, IdList *ids, Problem *problem) {
    const char *field = SUBMIT_FIELDS[WAITS_AT].name;
    *ids = (IdList){json_array_size(array), array, id_in_array};
    if (ids->count > MAX_WAITS_PER_TASK) {
        return problem_invalid(problem, field, "has %zu ids, and the limit is %d.", ids->count,
                               MAX_WAITS_PER_TASK);
    }
    for (size_t i = 0; i < ids->count; i++) {
        Value id;
        if (!read_listed_name(json_array_get(array, i), field, i, &id, problem)) {
            return false;
        }
    }
    return true;
}

static bool explain_duration(bool is_open, Problem *problem) {
    Field required = SUBMIT_FIELDS[DURATION_AT];
    if (is_open) {
        return problem_invalid(problem, required.name,
                               "cannot be given with \"open\":true, since an open task runs until "
                               "it is completed. Leave out one of the two.");
    }
    required.required = true;
    return field_read_json(NULL, &required, &(Value){0}, problem);
}

static bool submit_from(const Value *values, Command *command, Problem *problem) {
    bool is_open = values[OPEN_AT].boolean;
    if (is_open == values[DURATION_AT].given) {
        return explain_duration(is_open, problem);
    }
    command->name = values[NAME_AT].given ? values[NAME_AT].text : NULL;
    command->duration_steps = is_open ? TASK_OPEN : values[DURATION_AT].integer;
    command->interruptible = !values[INTERRUPTIBLE_AT].given || values[INTERRUPTIBLE_AT].boolean;
    if (!values[WAITS_AT].given) {
        return true;
    }
    return read_waits(values[WAITS_AT].json, &command->waits_for, problem);
}

static bool command_from(Op op, const Value *values, Command *command, Problem *problem) {
    *command = (Command){.op = op};
    switch (op) {
    case OP_SUBMIT_TASK:
        return submit_from(values, command, problem);
    case OP_ADD_THREAD:
    case OP_SHUTDOWN_THREAD:
    case OP_CANCEL_TASK:
        command->name = values[NAME_AT].text;
        break;
    case OP_COMPLETE_TASK:
        command->name = values[NAME_AT].text;
        command->failed = values[FAILED_AT].boolean;
        break;
    case OP_STEP:
        command->until = values[UNTIL_AT].given ? (Until)values[UNTIL_AT].choice : UNTIL_NONE;
        command->steps =
            value_integer_or(values[STEPS_AT], values[UNTIL_AT].given ? MAX_STEPS_AT_ONCE : 1);
        break;
    case OP_CONFIGURE:
        command->patch = patch_from(values);
        break;
    default:
        break;
    }
    return true;
}

bool decode_routed_command(Op op, json_t *object, const char *path_name, Command *command,
                           Problem *problem) {
    Value values[MAX_FIELDS];
    Fields fields = FIELDS_BY_OP[op];
    if (op == OP_SHUTDOWN_THREAD || op == OP_CANCEL_TASK || op == OP_COMPLETE_TASK) {
        enum { REST_AT = NAME_AT + 1 };
        Fields in_body = {fields.items + REST_AT, fields.count - REST_AT};
        if (!fields_read_object(object, in_body, values + REST_AT, problem) ||
            !field_read_text(path_name, &fields.items[NAME_AT], &values[NAME_AT], problem)) {
            return false;
        }
    } else if (!read_without_op(object, fields, values, problem)) {
        return false;
    }
    return command_from(op, values, command, problem);
}

bool decode_listed_command(json_t *object, Command *command, Problem *problem) {
    Value values[MAX_FIELDS];
    Value op = {0};
    if (json_is_object(object) &&
        !field_read_json(json_object_get(object, "op"), &BARE_FIELDS[0], &op, problem)) {
        return false;
    }
    if (!fields_read_object(object, FIELDS_BY_OP[op.choice], values, problem)) {
        return false;
    }
    return command_from((Op)op.choice, values, command, problem);
}

bool decode_thread(json_t *name, size_t index, Command *command, Problem *problem) {
    Value value;
    if (!read_listed_name(name, "threads", index, &value, problem)) {
        return false;
    }
    *command = (Command){.op = OP_ADD_THREAD, .name = value.text};
    return true;
}
