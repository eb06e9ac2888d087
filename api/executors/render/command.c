#include "api/base/json_writer.h"
#include "api/executors/decode.h"
#include "api/executors/render/render.h"

static void render_setting(Buffer *out, const Config *config, Setting setting) {
    const char *key = decode_setting_name(setting);
    switch (setting) {
    case SETTING_MODEL:
        json_write_name(out, key, MODEL_NAMES[config->model]);
        break;
    case SETTING_CORE_SIZE:
        json_write_int(out, key, config->core_size);
        break;
    case SETTING_MAX_SIZE:
        json_write_int(out, key, config->max_size);
        break;
    case SETTING_KEEP_ALIVE:
        json_write_int(out, key, config->keep_alive_steps);
        break;
    case SETTING_QUEUE_CAPACITY:
        json_write_int(out, key, config->queue_capacity);
        break;
    case SETTING_POLICY:
        json_write_name(out, key, POLICY_NAMES[config->policy]);
        break;
    case SETTING_CORE_TIMEOUT:
        json_write_bool(out, key, config->allow_core_timeout);
        break;
    case SETTING_TERMINATED_HOOK:
        json_write_int(out, key, config->terminated_hook_steps);
        break;
    }
}

static void render_patch_members(Buffer *out, const ConfigPatch *patch) {
    for (Setting setting = 0; setting <= SETTING_TERMINATED_HOOK; setting++) {
        if (config_patch_has(patch, setting)) {
            render_setting(out, &patch->values, setting);
        }
    }
}

void render_config_members(Buffer *out, const Config *config) {
    render_patch_members(out, &(ConfigPatch){*config, ~0U});
}

void render_command(Buffer *out, const Command *command) {
    json_begin_object(out, NULL);
    json_write_name(out, "op", OP_NAMES[command->op]);
    switch (command->op) {
    case OP_ADD_THREAD:
    case OP_SHUTDOWN_THREAD:
        json_write_name(out, "threadName", command->name);
        break;
    case OP_SUBMIT_TASK:
        json_write_name(out, "taskId", command->name);
        json_write_int(out, "durationSteps", command->duration_steps);
        json_write_bool(out, "interruptible", command->interruptible);
        break;
    case OP_CANCEL_TASK:
        json_write_name(out, "taskId", command->name);
        break;
    case OP_STEP:
        json_write_int(out, "steps", command->steps);
        break;
    case OP_CONFIGURE:
        render_patch_members(out, &command->patch);
        break;
    default:
        break;
    }
    json_end_object(out);
}
