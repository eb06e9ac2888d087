#include "core/pool/config.h"

#include <stddef.h>

#include "core/base/minmax.h"

enum { DEFAULT_KEEP_ALIVE_STEPS = 60 };

const char *const MODEL_NAMES[] = {"MANUAL", "JDK", "TOMCAT", NULL};
const char *const POLICY_NAMES[] = {"ABORT", "DISCARD", "CALLER_RUNS", "DISCARD_OLDEST", NULL};

static const ConfigViolation NO_FLAW = {0};

static bool within(int64_t value, int64_t low, int64_t high) {
    return low <= value && value <= high;
}

static int64_t least_max_size(const Config *config) {
    return max_of(config->core_size, 1);
}

bool config_patch_has(const ConfigPatch *patch, Setting setting) {
    return (patch->given >> setting & 1U) != 0;
}

Config config_patched(const Config *base, const ConfigPatch *patch) {
#define PICK(setting, member)                                                                      \
    .member = (config_patch_has(patch, setting) ? &patch->values : base)->member
    return (Config){
        PICK(SETTING_MODEL, model),
        PICK(SETTING_CORE_SIZE, core_size),
        PICK(SETTING_MAX_SIZE, max_size),
        PICK(SETTING_KEEP_ALIVE, keep_alive_steps),
        PICK(SETTING_QUEUE_CAPACITY, queue_capacity),
        PICK(SETTING_POLICY, policy),
        PICK(SETTING_CORE_TIMEOUT, allow_core_timeout),
        PICK(SETTING_TERMINATED_HOOK, terminated_hook_steps),
    };
#undef PICK
}

ConfigPatch config_difference(const Config *before, const Config *after) {
#define DIFFERS(setting, member) ((unsigned)(before->member != after->member) << (setting))
    unsigned given =
        DIFFERS(SETTING_MODEL, model) | DIFFERS(SETTING_CORE_SIZE, core_size) |
        DIFFERS(SETTING_MAX_SIZE, max_size) | DIFFERS(SETTING_KEEP_ALIVE, keep_alive_steps) |
        DIFFERS(SETTING_QUEUE_CAPACITY, queue_capacity) | DIFFERS(SETTING_POLICY, policy) |
        DIFFERS(SETTING_CORE_TIMEOUT, allow_core_timeout) |
        DIFFERS(SETTING_TERMINATED_HOOK, terminated_hook_steps);
#undef DIFFERS
    return (ConfigPatch){*after, given};
}

Config config_with_defaults(const ConfigPatch *patch) {
    Config defaults = {.keep_alive_steps = DEFAULT_KEEP_ALIVE_STEPS};
    defaults = config_patched(&defaults, patch);
    defaults.max_size = least_max_size(&defaults);
    defaults.queue_capacity = defaults.model == MODEL_MANUAL ? MANUAL_MAX_QUEUE : QUEUE_UNBOUNDED;
    return config_patched(&defaults, patch);
}

static ConfigViolation check_manual(const Config *config) {
    if (!within(config->core_size, 1, MANUAL_MAX_THREADS)) {
        return (ConfigViolation){SETTING_CORE_SIZE, "must be from 1 to 1000 in the MANUAL model"};
    }
    if (!within(config->max_size, 1, MANUAL_MAX_THREADS)) {
        return (ConfigViolation){SETTING_MAX_SIZE, "must be from 1 to 1000 in the MANUAL model"};
    }
    if (!within(config->queue_capacity, 1, MANUAL_MAX_QUEUE)) {
        return (ConfigViolation){SETTING_QUEUE_CAPACITY,
                                 "must be from 1 to 100000 in the MANUAL model"};
    }
    if (config->allow_core_timeout) {
        return (ConfigViolation){SETTING_CORE_TIMEOUT, "must be false in the MANUAL model"};
    }
    return NO_FLAW;
}

static ConfigViolation check_on_demand(const Config *config) {
    bool hand_off = config->queue_capacity == QUEUE_HAND_OFF;
    if (!within(config->core_size, 0, MAX_CORE_THREADS)) {
        return (ConfigViolation){SETTING_CORE_SIZE, "must be from 0 to 10000"};
    }
    if (!within(config->max_size, 1, INT32_MAX)) {
        return (ConfigViolation){SETTING_MAX_SIZE, "must be from 1 to 2147483647"};
    }
    if (!within(config->queue_capacity, QUEUE_UNBOUNDED, INT32_MAX)) {
        return (ConfigViolation){SETTING_QUEUE_CAPACITY,
                                 "must be -1 (unbounded), 0 (hand-off) or from 1 to 2147483647"};
    }
    if (hand_off && config->model == MODEL_TOMCAT) {
        return (ConfigViolation){SETTING_QUEUE_CAPACITY,
                                 "cannot be 0 in the TOMCAT model, which has no hand-off queue"};
    }
    if (hand_off && config->policy == POLICY_DISCARD_OLDEST) {
        return (ConfigViolation){
            SETTING_POLICY, "cannot be DISCARD_OLDEST when queueCapacity is 0: there is no oldest "
                            "task, and the real executor overflows its stack"};
    }
    if (config->allow_core_timeout && config->keep_alive_steps == 0) {
        return (ConfigViolation){SETTING_CORE_TIMEOUT, "needs a keep-alive above 0"};
    }
    return NO_FLAW;
}

ConfigViolation config_check(const Config *config) {
    ConfigViolation violation =
        config->model == MODEL_MANUAL ? check_manual(config) : check_on_demand(config);
    if (violation.rule) {
        return violation;
    }
    if (config->max_size < config->core_size) {
        return (ConfigViolation){SETTING_MAX_SIZE, "must be at least corePoolSize"};
    }
    if (config->keep_alive_steps < 0) {
        return (ConfigViolation){SETTING_KEEP_ALIVE, "cannot be negative"};
    }
    if (config->terminated_hook_steps < 0) {
        return (ConfigViolation){SETTING_TERMINATED_HOOK, "cannot be negative"};
    }
    return NO_FLAW;
}

// If two settings conflict and the patch gives only one, the violation names that one.
static ConfigViolation blame_given(ConfigViolation violation, const ConfigPatch *patch) {
    if (!violation.rule || config_patch_has(patch, violation.setting)) {
        return violation;
    }
    if (violation.setting == SETTING_MAX_SIZE) {
        return (ConfigViolation){SETTING_CORE_SIZE,
                                 "cannot exceed maximumPoolSize; raise both at once"};
    }
    if (violation.setting == SETTING_CORE_TIMEOUT) {
        return (ConfigViolation){SETTING_KEEP_ALIVE,
                                 "must be above 0 while allowCoreThreadTimeOut is true"};
    }
    return violation;
}

ConfigViolation config_check_change(const Config *current, const ConfigPatch *patch) {
    Config next = config_patched(current, patch);
    if (next.model != current->model) {
        return (ConfigViolation){SETTING_MODEL, "is fixed at creation"};
    }
    if (next.terminated_hook_steps != current->terminated_hook_steps) {
        return (ConfigViolation){SETTING_TERMINATED_HOOK, "is fixed at creation"};
    }
    if (current->model != MODEL_MANUAL &&
        (next.queue_capacity == QUEUE_HAND_OFF) != (current->queue_capacity == QUEUE_HAND_OFF)) {
        return (ConfigViolation){SETTING_QUEUE_CAPACITY,
                                 "cannot change to or from 0: a hand-off is another kind of queue"};
    }
    return blame_given(config_check(&next), patch);
}

int64_t config_reachable_size(const Config *config) {
    bool queue_never_fills = config->queue_capacity == QUEUE_UNBOUNDED;
    return config->model == MODEL_JDK && queue_never_fills ? least_max_size(config)
                                                           : config->max_size;
}

bool config_max_is_unreachable(const Config *config) {
    return config_reachable_size(config) < config->max_size;
}

bool config_loses_silently(const Config *config) {
    return config->policy == POLICY_DISCARD || config->policy == POLICY_DISCARD_OLDEST;
}
