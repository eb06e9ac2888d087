// The service's metrics and one pool's, in Prometheus's text format.
#include <inttypes.h>

#include "api/routes/context.h"
#include "api/routes/handlers/handlers.h"
#include "api/routes/service.h"

static const char MEDIA_PROMETHEUS[] = "text/plain; version=0.0.4; charset=utf-8";

typedef struct {
    const char *name;
    int64_t value;
    const char *help;
} Sample;

// By Prometheus's convention, counters are the names that end in _total. `pool` may be NULL.
static void write_samples(Buffer *out, const Sample *samples, size_t count, const char *pool) {
    for (const Sample *sample = samples; sample < samples + count; sample++) {
        const char *type = strstr(sample->name, "_total") ? "counter" : "gauge";
        http_metrics_render_header(out, sample->name, type, sample->help);
        buffer_add(out, sample->name);
        if (pool) {
            buffer_printf(out, "{name=\"%s\"}", pool);
        }
        buffer_printf(out, " %" PRId64 "\n", sample->value);
    }
}

// While the store cannot say, the figure is left out.
static void write_executor_count(Buffer *out, const Service *service) {
    Store *store = service->store;
    Sample sample = {"steppool_executors", service->registry.loaded_executors,
                     "Executors that exist."};
    if (!store || (store->is_healthy(store) && store->count(store, &sample.value) == STORE_OK)) {
        write_samples(out, &sample, 1, NULL);
    }
}

static bool serve_service(Request *request) {
    const Service *service = request->service;
    Store *store = service->store;
    const Sample samples[] = {
        {"steppool_executors_loaded", service->registry.loaded_executors,
         "Executors held in memory."},
        {"steppool_memory_bytes", (int64_t)service->budget.used,
         "Memory counted against the limit."},
        {"steppool_memory_limit_bytes", (int64_t)service->budget.limit, "The limit on memory."},
        {"steppool_connections", service->metrics.connections, "Open connections."},
        {"steppool_waiters", service->registry.waiters, "Open long polls and event streams."},
        {"steppool_simulations", service->simulations, "Simulation and sizing requests under way."},
        {"steppool_commits_total", store ? (int64_t)store->commits : 0, "Commits to the store."},
        {"steppool_store_healthy", !store || store->is_healthy(store), "0 while the store fails."},
    };
    Buffer *out = &request->reply.body;
    request->reply.content_type = MEDIA_PROMETHEUS;
    write_executor_count(out, service);
    write_samples(out, samples, COUNT_OF(samples), NULL);
    http_metrics_render(&service->metrics, out);
    return true;
}

const Endpoint SERVICE_METRICS = {.driver = &DRIVER_WORKER, .serve = serve_service};

// As a Java queue reports it: an unbounded one has a capacity of Integer.MAX_VALUE.
static int64_t queue_room(const Pool *pool) {
    int64_t capacity = pool->config.queue_capacity;
    int64_t room = (capacity == QUEUE_UNBOUNDED ? INT32_MAX : capacity) - (int64_t)pool->queue.size;
    return room > 0 ? room : 0;
}

// The names are Micrometer's, from ExecutorServiceMetrics; it has none for rejections.
static bool serve_pool(Request *request) {
    const Pool *pool = &context_executor(request)->pool;
    const uint32_t *events = pool->counters.events;
    int64_t rejected = events[EVENT_REJECTED] + events[EVENT_DISCARDED] + events[EVENT_DROPPED] +
                       events[EVENT_CALLER_RAN];
    const Sample samples[] = {
        {"executor_pool_size_threads", pool->workers.size, "Threads in the pool."},
        {"executor_pool_core_threads", pool->config.core_size, "The core size."},
        {"executor_pool_max_threads", pool->config.max_size, "The maximum size."},
        {"executor_active_threads", workers_active_count(&pool->workers),
         "Threads that hold a task."},
        {"executor_queued_tasks", (int64_t)pool->queue.size, "Tasks in the queue."},
        {"executor_queue_remaining_tasks", queue_room(pool), "Room left in the queue."},
        {"executor_completed_tasks_total",
         events[EVENT_COMPLETED] + events[EVENT_INTERRUPTED] + events[EVENT_FAILED],
         "Tasks that a thread has ended."},
        {"executor_rejected_tasks_total", rejected, "Submits that the rejection policy handled."},
    };
    request->reply.content_type = MEDIA_PROMETHEUS;
    write_samples(&request->reply.body, samples, COUNT_OF(samples), request->id);
    return true;
}

const Endpoint POOL_METRICS = {
    .driver = &DRIVER_EXECUTOR, .effect = EFFECT_READ, .omits_etag = true, .serve = serve_pool};
