// Seeded scripts for small pools, where limits are met often. No command in one faults. Half
// of them have open and nested tasks.
#ifndef STEPPOOL_TESTS_CORE_RANDOM_SCRIPT_H
#define STEPPOOL_TESTS_CORE_RANDOM_SCRIPT_H

#include "core/executor/executor.h"

enum { SCRIPT_LENGTH = 80, SCRIPT_ID_SIZE = 16, SCRIPT_MAX_WAITS = 3 };
// No task, keep-alive or hook in a script lasts longer.
enum { SCRIPT_LONGEST_WAIT = 9 };

typedef enum {
    SCRIPT_PLAIN,
    SCRIPT_WITH_SHORTHAND, // also steps with `until`, and submits with no id
} ScriptStyle;

// Must not move: its commands borrow the ids.
typedef struct {
    Config config;
    Command commands[SCRIPT_LENGTH];
    char task_ids[SCRIPT_LENGTH][SCRIPT_ID_SIZE];
    const char *waits[SCRIPT_LENGTH][SCRIPT_MAX_WAITS];
} RandomScript;

// Hands `count` scripts to `check`, naming each in the failure context.
void for_random_scripts(Model model, ScriptStyle style, int count,
                        void (*check)(const RandomScript *script));

// An executor after the script's first `length` commands, on the system's allocator.
Executor *script_executor(const RandomScript *script, int length);

#endif
