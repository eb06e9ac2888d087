#include "api/decode/decode.h"
#include "api/json/writer.h"
#include "api/render/render.h"

static void put_setting(Text *out, const Config *config, Setting setting) {
    const char *key = setting_name(setting);
    switch (setting) {
    case SETTING_MODEL:
        put_name(out, key, MODEL_NAMES[config->model]);
        break;
    case SETTING_CORE_SIZE:
        put_int(out, key, config->core_size);
        break;
    case SETTING_MAX_SIZE:
        put_int(out, key, config->max_size);
        break;
    case SETTING_KEEP_ALIVE:
        put_int(out, key, config->keep_alive_steps);
        break;
    case SETTING_QUEUE_CAPACITY:
        put_int(out, key, config->queue_capacity);
        break;
    case SETTING_POLICY:
        put_name(out, key, POLICY_NAMES[config->policy]);
        break;
    case SETTING_CORE_TIMEOUT:
        put_bool(out, key, config->allow_core_timeout);
        break;
    case SETTING_TERMINATED_HOOK:
        put_int(out, key, config->terminated_hook_steps);
        break;
    }
}

static void put_patch_members(Text *out, const ConfigPatch *patch) {
    for (Setting setting = 0; setting <= SETTING_TERMINATED_HOOK; setting++) {
        if (patch_has(patch, setting)) {
            put_setting(out, &patch->values, setting);
        }
    }
}

void put_config_members(Text *out, const Config *config) {
    put_patch_members(out, &(ConfigPatch){*config, ~0U});
}

void put_command(Text *out, const Command *command) {
    begin_object(out, NULL);
    put_name(out, "op", OP_NAMES[command->op]);
    switch (command->op) {
    case OP_ADD_THREAD:
    case OP_SHUTDOWN_THREAD:
        put_name(out, "threadName", command->name);
        break;
    case OP_SUBMIT_TASK:
        put_name(out, "taskId", command->name);
        put_int(out, "durationSteps", command->duration_steps);
        put_bool(out, "interruptible", command->interruptible);
        break;
    case OP_CANCEL_TASK:
        put_name(out, "taskId", command->name);
        break;
    case OP_STEP:
        put_int(out, "steps", command->steps);
        break;
    case OP_CONFIGURE:
        put_patch_members(out, &command->patch);
        break;
    default:
        break;
    }
    end_object(out);
}
