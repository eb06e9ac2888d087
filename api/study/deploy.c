#include "api/study/deploy.h"

#include <assert.h>
#include <inttypes.h>

#include "api/base/clock.h"
#include "api/base/json_writer.h"
#include "core/base/minmax.h"

enum {
    TOMCAT_KEEP_ALIVE_MICROS = 60000000,
    TOMCAT_MAX_CONNECTIONS = 8192,
};

static const char *const POLICY_CLASSES[] = {
    [POLICY_ABORT] = "AbortPolicy",
    [POLICY_DISCARD] = "DiscardPolicy",
    [POLICY_CALLER_RUNS] = "CallerRunsPolicy",
    [POLICY_DISCARD_OLDEST] = "DiscardOldestPolicy",
};

// The item that is being written.
typedef struct {
    Buffer *out;
    const char *name; // of its pool, or NULL
    Buffer text;
    Buffer note;
} Snippet;

PRINTF_LIKE(2) static void add_note(Snippet *snippet, const char *format, ...) {
    buffer_add(&snippet->note, snippet->note.length > 0 ? " " : "");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&snippet->note, format, arguments);
    va_end(arguments);
}

// Writes the item, and leaves the snippet empty for the next.
static void finish(Snippet *snippet, const char *title, const char *language) {
    Buffer *out = snippet->out;
    Buffer heading = {.allocator = out->allocator};
    if (snippet->name) {
        buffer_printf(&heading, "%s: ", snippet->name);
    }
    buffer_add(&heading, title);
    json_begin_object(out, NULL);
    json_write_and_free(out, "title", &heading);
    json_write_name(out, "language", language);
    json_write_and_free(out, "text", &snippet->text);
    json_write_and_free(out, "note", &snippet->note);
    json_end_object(out);
}

static int64_t divide_up(int64_t micros, int64_t unit) {
    return micros / unit + (micros % unit > 0);
}

static void note_expiry(Snippet *snippet, const DeployedPool *pool) {
    if (pool->max_queue_micros != NEVER) {
        add_note(snippet,
                 "Nothing here expires queued tasks, as no setting does. Record when each task is "
                 "submitted, and have it fail at its start if over %.15g ms have passed.",
                 to_millis(pool->max_queue_micros));
    }
}

static void note_queue_rules(Snippet *snippet, const DeployedPool *pool) {
    if (pool->queue_order != QUEUE_FIFO) {
        add_note(snippet,
                 "This queue serves the oldest task first. No setting makes it %s: that takes an "
                 "executor with a queue of your own.",
                 pool->queue_order == QUEUE_LIFO ? "LIFO" : "serve by priority");
    }
    note_expiry(snippet, pool);
}

static void add_queue_construction(Buffer *text, const char *type, int64_t capacity) {
    buffer_printf(text, "new %s(", type);
    if (capacity != QUEUE_UNBOUNDED) {
        buffer_add_int(text, capacity);
    }
    buffer_add(text, ")");
}

// Declares `queue`.
static void add_java_queue(Snippet *snippet, const DeployedPool *pool) {
    Buffer *text = &snippet->text;
    int64_t capacity = pool->config.queue_capacity;
    if (capacity == QUEUE_HAND_OFF) {
        buffer_add(text, "BlockingQueue<Runnable> queue = new SynchronousQueue<>()");
    } else if (pool->config.model == MODEL_TOMCAT) {
        buffer_add(text, "TaskQueue queue = ");
        add_queue_construction(text, "TaskQueue", capacity);
        note_queue_rules(snippet, pool);
    } else if (pool->queue_order == QUEUE_LIFO) {
        buffer_add(text, "BlockingQueue<Runnable> queue = ");
        add_queue_construction(text, "LinkedBlockingDeque<Runnable>", capacity);
        buffer_add(text, " {\n    @Override public boolean offer(Runnable task) { return "
                         "offerFirst(task); } // LIFO\n}");
        if (pool->config.policy == POLICY_DISCARD_OLDEST) {
            add_note(snippet, "DiscardOldestPolicy drops the head of the queue, which here is the "
                              "newest task.");
        }
        note_expiry(snippet, pool);
    } else {
        buffer_add(text, "BlockingQueue<Runnable> queue = ");
        add_queue_construction(text, "LinkedBlockingQueue<>", capacity);
        note_queue_rules(snippet, pool);
    }
    buffer_add(text, ";\n");
}

static void write_java(Snippet *snippet, const DeployedPool *pool) {
    const Config *config = &pool->config;
    Buffer *text = &snippet->text;
    bool is_tomcat = config->model == MODEL_TOMCAT;
    add_note(snippet, "%s",
             is_tomcat ? "ThreadPoolExecutor and TaskQueue are those of "
                         "org.apache.tomcat.util.threads."
                       : "The classes are those of java.util.concurrent.");
    add_java_queue(snippet, pool);
    bool is_whole = config->keep_alive_steps % MICROS_PER_MILLI == 0;
    buffer_printf(text,
                  "ThreadPoolExecutor executor = new ThreadPoolExecutor(\n    %" PRId64 ", %" PRId64
                  ", %" PRId64 "L, TimeUnit.%s, queue,\n    new ThreadPoolExecutor.%s());",
                  config->core_size, config->max_size,
                  config->keep_alive_steps / (is_whole ? MICROS_PER_MILLI : 1),
                  is_whole ? "MILLISECONDS" : "MICROSECONDS", POLICY_CLASSES[config->policy]);
    if (is_tomcat && config->queue_capacity != QUEUE_HAND_OFF) {
        buffer_add(text, "\nqueue.setParent(executor);");
    }
    if (config->allow_core_timeout) {
        buffer_add(text, "\nexecutor.allowCoreThreadTimeOut(true);");
    }
    finish(snippet, "Java", "java");
}

static void write_policy_bean(Snippet *snippet, Policy policy) {
    buffer_printf(&snippet->text,
                  "@Bean\nThreadPoolTaskExecutorCustomizer rejectionPolicy() {\n"
                  "    return executor -> executor.setRejectedExecutionHandler(\n"
                  "        new ThreadPoolExecutor.%s());\n}",
                  POLICY_CLASSES[policy]);
    add_note(snippet, "For Spring Boot 3.2 and later. Before that, the type is "
                      "TaskExecutorCustomizer.");
    finish(snippet, "Spring Boot, the rejection policy for @Async tasks", "java");
}

// Spring Boot lets core threads time out unless it is told otherwise, and drops parts of a second.
static void write_task_properties(Snippet *snippet, const DeployedPool *pool) {
    const Config *config = &pool->config;
    int64_t capacity = config->queue_capacity;
    buffer_printf(&snippet->text,
                  "spring.task.execution.pool.core-size=%" PRId64 "\n"
                  "spring.task.execution.pool.max-size=%" PRId64 "\n"
                  "spring.task.execution.pool.queue-capacity=%" PRId64 "\n"
                  "spring.task.execution.pool.keep-alive=%" PRId64 "s\n"
                  "spring.task.execution.pool.allow-core-thread-timeout=%s",
                  config->core_size, config->max_size,
                  capacity == QUEUE_UNBOUNDED ? INT32_MAX : capacity,
                  divide_up(config->keep_alive_steps, MICROS_PER_SECOND),
                  config->allow_core_timeout ? "true" : "false");
    add_note(snippet, "Spring Boot (2.1 and later) ignores these when the application has an "
                      "Executor bean of its own, unless spring.task.execution.mode is force (3.5), "
                      "and when virtual threads are on.");
    if (config->keep_alive_steps % MICROS_PER_SECOND != 0) {
        add_note(snippet, "The keep-alive is in whole seconds, so %.15g ms was rounded up.",
                 to_millis(config->keep_alive_steps));
    }
    if (config->policy != POLICY_ABORT) {
        add_note(snippet, "No property sets %s: it takes the bean that follows.",
                 POLICY_NAMES[config->policy]);
    }
    note_queue_rules(snippet, pool);
    finish(snippet, "Spring Boot, for @Async tasks", "properties");
    if (config->policy != POLICY_ABORT) {
        write_policy_bean(snippet, config->policy);
    }
}

static void note_tomcat_differences(Snippet *snippet, const Config *config) {
    bool can_grow = config->core_size < config->max_size;
    if (config->core_size == 0) {
        add_note(snippet, "Spring Boot ignores a min-spare of 0, so it is 1 here.");
    }
    if (config->queue_capacity == QUEUE_HAND_OFF) {
        add_note(snippet, "Spring Boot ignores a max-queue-capacity of 0, so it is 1 here.");
    }
    if (config->model == MODEL_JDK && can_grow) {
        add_note(snippet, "Tomcat adds threads before it queues, unlike the JDK pool that was "
                          "simulated: simulate the TOMCAT model first.");
    }
    if (config->policy != POLICY_ABORT) {
        add_note(snippet, "No property sets %s: with a full queue, Tomcat closes the connection.",
                 POLICY_NAMES[config->policy]);
    }
    if (can_grow && config->keep_alive_steps != TOMCAT_KEEP_ALIVE_MICROS) {
        add_note(snippet, "No property sets the keep-alive of %.15g ms: Tomcat's is 60 s.",
                 to_millis(config->keep_alive_steps));
    }
    if (config->allow_core_timeout) {
        add_note(snippet, "No property lets the min-spare threads time out.");
    }
    if (config->max_size + max_of(config->queue_capacity, 0) > TOMCAT_MAX_CONNECTIONS) {
        add_note(snippet,
                 "Raise server.tomcat.max-connections too, which admits only %d by default.",
                 TOMCAT_MAX_CONNECTIONS);
    }
}

static void write_tomcat_properties(Snippet *snippet, const DeployedPool *pool) {
    const Config *config = &pool->config;
    buffer_printf(&snippet->text,
                  "server.tomcat.threads.min-spare=%" PRId64 "\nserver.tomcat.threads.max=%" PRId64,
                  max_of(config->core_size, 1), config->max_size);
    add_note(snippet, "For Spring Boot 2.3 and later. These have no effect when virtual threads "
                      "are on.");
    if (config->queue_capacity != QUEUE_UNBOUNDED) {
        buffer_printf(&snippet->text, "\nserver.tomcat.threads.max-queue-capacity=%" PRId64,
                      max_of(config->queue_capacity, 1));
        add_note(snippet, "max-queue-capacity needs 3.3; before that, the queue is unbounded.");
    }
    note_tomcat_differences(snippet, config);
    note_queue_rules(snippet, pool);
    finish(snippet, "Spring Boot, for web requests", "properties");
}

static void write_pool(Snippet *snippet, const DeployedPool *pool) {
    assert(pool->config.model != MODEL_MANUAL);
    snippet->name = pool->name;
    if (pool->serves_web || pool->config.model == MODEL_TOMCAT) {
        write_tomcat_properties(snippet, pool);
    }
    write_java(snippet, pool);
    if (pool->config.model == MODEL_JDK) {
        write_task_properties(snippet, pool);
    }
}

// The value for connectionTimeout, where 0 means no limit. Notes how it differs from the pool's.
static int64_t hikari_timeout(Snippet *snippet, const DeployedConnectionPool *pool) {
    if (pool->timeout_micros == NEVER) {
        add_note(snippet, "A time-out of 0 waits without limit, as was simulated. HikariCP's "
                          "default is 30 s.");
        return 0;
    }
    int64_t millis = divide_up(pool->timeout_micros, MICROS_PER_MILLI);
    if (millis < HIKARI_LEAST_TIMEOUT_MILLIS) {
        add_note(snippet,
                 "HikariCP allows no time-out under %d ms, so this is not the %.15g ms that was "
                 "simulated. For that, put a Semaphore in front, and use tryAcquire.",
                 HIKARI_LEAST_TIMEOUT_MILLIS, to_millis(pool->timeout_micros));
    }
    return max_of(millis, HIKARI_LEAST_TIMEOUT_MILLIS);
}

static void write_connection_pool(Snippet *snippet, const DeployedConnectionPool *pool) {
    snippet->name = pool->name;
    add_note(snippet, "These reach only the DataSource that Spring Boot creates itself.");
    buffer_printf(&snippet->text,
                  "spring.datasource.hikari.maximum-pool-size=%" PRId64 "\n"
                  "spring.datasource.hikari.connection-timeout=%" PRId64,
                  pool->size, hikari_timeout(snippet, pool));
    finish(snippet, "Spring Boot, for HikariCP", "properties");
    add_note(snippet,
             "For a bulkhead or a lock, which is no connection pool, use new Semaphore(%" PRId64
             ", true).",
             pool->size);
    buffer_printf(&snippet->text,
                  "HikariConfig config = new HikariConfig();\n"
                  "config.setMaximumPoolSize(%" PRId64 ");\n"
                  "config.setConnectionTimeout(%" PRId64 "L);",
                  pool->size, hikari_timeout(snippet, pool));
    finish(snippet, "Java, for HikariCP", "java");
}

void deploy_write(Buffer *out, const Deployment *deployment) {
    Snippet snippet = {out, .text.allocator = out->allocator, .note.allocator = out->allocator};
    json_begin_array(out, "deploy");
    for (size_t i = 0; i < deployment->pool_count; i++) {
        write_pool(&snippet, &deployment->pools[i]);
    }
    for (size_t i = 0; i < deployment->connection_pool_count; i++) {
        write_connection_pool(&snippet, &deployment->connection_pools[i]);
    }
    json_end_array(out);
}
