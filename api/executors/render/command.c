#include "api/base/json_writer.h"
#include "api/executors/decode.h"
#include "api/executors/render/render.h"

static void render_setting(Buffer *out, const char *key, const Config *config, Setting setting) {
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
            render_setting(out, decode_setting_name(setting), &patch->values, setting);
        }
    }
}

void render_config_members(Buffer *out, const Config *config) {
    render_patch_members(out, &(ConfigPatch){*config, ~0U});
}

void render_config_changes(Buffer *out, const Config *before, const Config *after) {
    ConfigPatch changes = config_difference(before, after);
    json_begin_object(out, "changes");
    for (Setting setting = 0; setting <= SETTING_TERMINATED_HOOK; setting++) {
        if (config_patch_has(&changes, setting)) {
            json_begin_object(out, decode_setting_name(setting));
            render_setting(out, "from", before, setting);
            render_setting(out, "to", after, setting);
            json_end_object(out);
        }
    }
    json_end_object(out);
}

void render_waits_for(Buffer *out, const IdList *ids) {
    if (ids->count == 0) {
        return;
    }
    json_begin_array(out, "waitsFor");
    for (size_t i = 0; i < ids->count; i++) {
        json_write_name(out, NULL, id_list_at(ids, i));
    }
    json_end_array(out);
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
        if (command->duration_steps == TASK_OPEN) {
            json_write_bool(out, "open", true);
        } else {
            json_write_int(out, "durationSteps", command->duration_steps);
        }
        json_write_bool(out, "interruptible", command->interruptible);
        render_waits_for(out, &command->waits_for);
        break;
    case OP_COMPLETE_TASK:
        json_write_name(out, "taskId", command->name);
        json_write_bool(out, "failed", command->failed);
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
