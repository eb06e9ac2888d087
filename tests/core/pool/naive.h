// The MANUAL rules at their plainest, to hold the real core against: every step walks every thread
// and counts down, phase by phase. It shares no logic with the core, and holds only small pools.
#ifndef STEPPOOL_TESTS_CORE_POOL_NAIVE_H
#define STEPPOOL_TESTS_CORE_POOL_NAIVE_H

#include "tests/core/support/notation.h"

enum { NAIVE_LIMIT = 32, NAIVE_NAME_SIZE = 16, NAIVE_MAX_TASKS = 128 };

typedef struct {
    char id[NAIVE_NAME_SIZE];
    int64_t remaining_steps; // or TASK_OPEN
    IdList waits_for;        // borrowed from the command
    bool interruptible;
    const char *early_end; // NULL, or the event with which it ends in the next step
} NaiveTask;

typedef struct {
    char name[NAIVE_NAME_SIZE];
    bool busy;
    bool stopping;
    int64_t idle_steps;
    NaiveTask task;
} NaiveThread;

// Set `config` and zero the rest.
typedef struct {
    Config config;
    RunState run_state;
    int64_t now;
    int64_t hook_steps_left;
    NaiveThread threads[NAIVE_LIMIT]; // sorted by name
    int thread_count;
    NaiveTask queue[NAIVE_LIMIT];
    int queue_size;
    char done[NAIVE_MAX_TASKS][NAIVE_NAME_SIZE]; // the tasks that hold up no waiter
    int done_count;
} NaivePool;

// These write in the shared notation. Steps take no `until`.
void naive_apply(NaivePool *pool, const Command *command, Words *out);
void naive_describe_state(const NaivePool *pool, Words *out);

#endif
