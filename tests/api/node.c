#include "tests/api/node.h"

#include <stdio.h>
#include <stdlib.h>

static const Asset ASSETS[] = {
    {"index.html", "text/html", "<p>", 3},
    {"shared/dom.js", "text/javascript", ";", 1},
    {"openapi.yaml", "application/yaml", "openapi:", 8},
    {0},
};

static const Limits LIMITS = {NODE_MAX_EXECUTORS, .max_memory_bytes = 256 << 20, .max_waiters = 32};

void node_abort(const char *claim, const char *context) {
    fprintf(stderr, "This does not hold: %s\n%.2000s\n", claim, context);
    abort();
}

// A simulation schedules itself slice after slice, which on the spot would be a deep recursion.
static void schedule(Scheduler *scheduler, WorkQueue queue, Job *job) {
    Node *node = CONTAINER_OF(scheduler, Node, scheduler);
    if (node->is_paused || queue == WORK_SIMULATION) {
        STAILQ_INSERT_TAIL(&node->jobs, job, link);
    } else {
        job->run(job);
    }
}

void node_start(Node *node, FakeStore *store) {
    *node = (Node){.scheduler = {schedule, .cores = 2}, .store = store};
    STAILQ_INIT(&node->jobs);
    failing_allocator_init(&node->memory);
    ServiceSetup setup = {LIMITS, &node->memory.allocator, &node->scheduler,
                          store ? &store->store : NULL, ASSETS};
    service_init(&node->service, &setup);
}

void node_stop(Node *node) {
    const Service *service = &node->service;
    node_resume(node);
    service_destroy(&node->service);
    NODE_REQUIRE(node->memory.bytes == 0 && service->budget.used == 0, "after stopping");
    NODE_REQUIRE(!service->registry.waiters && !service->simulations &&
                     !service->registry.loaded_executors,
                 "after stopping");
}

bool node_run_job(Node *node) {
    Job *job = STAILQ_FIRST(&node->jobs);
    if (job) {
        STAILQ_REMOVE_HEAD(&node->jobs, link);
        job->run(job);
    }
    return job != NULL;
}

void node_resume(Node *node) {
    node->is_paused = false;
    while (node_run_job(node)) {
    }
}

static void add_executor(Node *node, const char *id, int id_length, Buffer *out) {
    static const char *const VIEWS[] = {"state", "commands", "events", "tasks"};
    for (size_t i = 0; i < COUNT_OF(VIEWS); i++) {
        Call *view = call_now(node, "GET /executors/%.*s/%s", id_length, id, VIEWS[i]);
        NODE_REQUIRE(view->status == 200, call_text(view));
        buffer_add(out, call_text(view));
        call_end(view);
    }
}

char *node_snapshot(Node *node) {
    static const char ID[] = "{\"id\":\"";
    Allocator system = allocator_system();
    Buffer out = {.allocator = &system};
    Call *list = call_now(node, "GET /executors");
    NODE_REQUIRE(list->status == 200, call_text(list));
    buffer_add(&out, call_text(list));
    for (const char *id = call_text(list); (id = strstr(id, ID));) {
        id += strlen(ID);
        add_executor(node, id, (int)strcspn(id, "\""), &out);
    }
    call_end(list);
    buffer_string(&out);
    return out.bytes;
}

char *stored_snapshot(FakeStore *store) {
    Node node;
    node_start(&node, store);
    char *snapshot = node_snapshot(&node);
    node_stop(&node);
    return snapshot;
}
