// A pool's settings, their defaults, and which combinations are legal. A patch holds only the
// settings that a caller gave; it is used both to create a pool and to change one.
#ifndef STEPPOOL_CORE_POOL_CONFIG_H
#define STEPPOOL_CORE_POOL_CONFIG_H

#include <stdbool.h>
#include <stdint.h>

typedef enum __attribute__((packed)) { MODEL_MANUAL, MODEL_JDK, MODEL_TOMCAT } Model;
typedef enum __attribute__((packed)) {
    POLICY_ABORT,
    POLICY_DISCARD,
    POLICY_CALLER_RUNS,
    POLICY_DISCARD_OLDEST
} Policy;

// Every *_NAMES table is indexed by its enum and ends with NULL.
extern const char *const MODEL_NAMES[];
extern const char *const POLICY_NAMES[];

enum { QUEUE_UNBOUNDED = -1, QUEUE_HAND_OFF = 0 };
enum { MANUAL_MAX_THREADS = 1000, MANUAL_MAX_QUEUE = 100000, MAX_CORE_THREADS = 10000 };

typedef struct {
    Model model;
    Policy policy;
    bool allow_core_timeout;
    int32_t terminated_hook_steps;
    int64_t core_size;
    int64_t max_size;
    int64_t keep_alive_steps;
    int64_t queue_capacity;
} Config;

typedef enum {
    SETTING_MODEL,
    SETTING_CORE_SIZE,
    SETTING_MAX_SIZE,
    SETTING_KEEP_ALIVE,
    SETTING_QUEUE_CAPACITY,
    SETTING_POLICY,
    SETTING_CORE_TIMEOUT,
    SETTING_TERMINATED_HOOK,
} Setting;

// Some settings: those whose bit, 1 << Setting, is in `given`.
typedef struct {
    Config values;
    unsigned given;
} ConfigPatch;

// What is wrong with a config. `rule` is static text that follows the setting's name
// ("must be ..."), and is NULL when nothing is wrong.
typedef struct {
    Setting setting;
    const char *rule;
} ConfigViolation;

bool config_patch_has(const ConfigPatch *patch, Setting setting);
Config config_patched(const Config *base, const ConfigPatch *patch);

// The patch that turns `before` into `after`, and gives nothing else.
ConfigPatch config_difference(const Config *before, const Config *after);

// The patch, with a default for every setting that it lacks.
Config config_with_defaults(const ConfigPatch *patch);

ConfigViolation config_check(const Config *config);

// Whether a pool that has `current` may be retuned by `patch`.
ConfigViolation config_check_change(const Config *current, const ConfigPatch *patch);

// The most threads that submitting tasks can bring a JDK or TOMCAT pool to.
int64_t config_reachable_size(const Config *config);

// Settings that are legal but rarely meant.
bool config_max_is_unreachable(const Config *config);
bool config_loses_silently(const Config *config);

#endif
