// Settings to deploy: each one is in the text, or its note says why it is not.
#include <jansson.h>

#include "api/study/deploy.h"
#include "tests/support/suite.h"

#define SIZES(core, max, queue) .core_size = (core), .max_size = (max), .queue_capacity = (queue)
#define JDK(...) .config = {MODEL_JDK, __VA_ARGS__}
#define TOMCAT(...) .config = {MODEL_TOMCAT, __VA_ARGS__}
#define ASYNC "p: Spring Boot, for @Async tasks"
#define WEB "p: Spring Boot, for web requests"

typedef struct {
    const char *title;
    const char *in_text;
    const char *in_note;
} Expected;

static void expect_item(const Deployment *deployment, size_t index, Expected expected) {
    Allocator system = allocator_system();
    Buffer out = {.allocator = &system};
    buffer_add(&out, "{");
    deploy_write(&out, deployment);
    buffer_add(&out, "}");
    json_t *root = json_loads(buffer_string(&out), 0, NULL);
    json_t *item = json_array_get(json_object_get(root, "deploy"), index);
    const char *title, *text, *note;
    ck_assert(!json_unpack(item, "{ss ss ss}", "title", &title, "text", &text, "note", &note));
    ck_assert_str_eq(title, expected.title);
    ck_assert_msg(strstr(text, expected.in_text), "%s\nlacks: %s", text, expected.in_text);
    ck_assert_msg(strstr(note, expected.in_note), "%s\nlacks: %s", note, expected.in_note);
    json_decref(root);
    buffer_free(&out);
}

static const struct {
    DeployedPool pool;
    size_t index;
    Expected expected;
} POOLS[] = {
    {{JDK(SIZES(2, 8, 0))}, 0, {"p: Java", "new SynchronousQueue<>()", "java.util.concurrent"}},
    {{JDK(SIZES(2, 2, -1))}, 1, {ASYNC, "queue-capacity=2147483647\n", "Executor bean"}},
    {{JDK(SIZES(2, 8, 5), .keep_alive_steps = 1500)},
     0,
     {"p: Java", "2, 8, 1500L, TimeUnit.MICROSECONDS", ""}},
    {{JDK(SIZES(2, 8, 5), .keep_alive_steps = 1500)}, 1, {ASYNC, "keep-alive=1s", "rounded up"}},
    {{JDK(SIZES(2, 2, 5), .keep_alive_steps = 1, .allow_core_timeout = true)},
     0,
     {"p: Java", "executor.allowCoreThreadTimeOut(true);", ""}},
    {{JDK(SIZES(2, 2, 5), .policy = POLICY_CALLER_RUNS)},
     2,
     {"p: Spring Boot, the rejection policy for @Async tasks", "CallerRunsPolicy", "3.2"}},
    {{JDK(SIZES(2, 2, 5)), .queue_order = QUEUE_LIFO}, 0, {"p: Java", "offerFirst", ""}},
    {{JDK(SIZES(2, 2, 5)), .queue_order = QUEUE_LIFO}, 1, {ASYNC, "", "No setting makes it LIFO"}},
    {{JDK(SIZES(2, 2, 5)), .queue_order = QUEUE_PRIORITY}, 0, {"p: Java", "", "by priority"}},
    {{JDK(SIZES(2, 2, 5)), .max_queue_micros = 250500}, 0, {"p: Java", "", "over 250.5 ms"}},
    {{JDK(SIZES(2, 8, 5)), .serves_web = true}, 0, {WEB, "max=8", "before it queues"}},
    {{TOMCAT(SIZES(0, 8, 5))}, 0, {WEB, "min-spare=1\n", "ignores a min-spare of 0"}},
    {{TOMCAT(SIZES(2, 8, 0))}, 0, {WEB, "max-queue-capacity=1", "capacity of 0"}},
    {{TOMCAT(SIZES(2, 8, 9000))}, 0, {WEB, "max-queue-capacity=9000", "max-connections"}},
    {{TOMCAT(SIZES(2, 8, 5), .policy = POLICY_DISCARD)}, 0, {WEB, "", "No property sets DISCARD"}},
    {{TOMCAT(SIZES(2, 8, 5)), .max_queue_micros = 1000}, 0, {WEB, "", "over 1 ms"}},
    {{TOMCAT(SIZES(2, 8, 5))}, 1, {"p: Java", "queue.setParent(executor);", "org.apache.tomcat"}},
};

START_TEST(writes_a_pool) {
    DeployedPool pool = POOLS[_i].pool;
    pool.name = "p";
    pool.max_queue_micros = pool.max_queue_micros > 0 ? pool.max_queue_micros : NEVER;
    expect_item(&(Deployment){.pools = &pool, .pool_count = 1}, POOLS[_i].index,
                POOLS[_i].expected);
}

static const struct {
    int64_t timeout_micros;
    const char *property;
    const char *call;
    const char *in_note;
} TIMEOUTS[] = {
    {2000000, "size=7\nspring.datasource.hikari.connection-timeout=2000", "Timeout(2000L)", ""},
    {NEVER, "connection-timeout=0", "Timeout(0L)", "without limit"},
    {0, "connection-timeout=250", "Timeout(250L)", "not the 0 ms"},
};

START_TEST(keeps_a_timeout_within_what_hikari_takes) {
    DeployedConnectionPool pool = {"db", 7, TIMEOUTS[_i].timeout_micros};
    Deployment deployment = {.connection_pools = &pool, .connection_pool_count = 1};
    const char *in_note = TIMEOUTS[_i].in_note;
    expect_item(&deployment, 0,
                (Expected){"db: Spring Boot, for HikariCP", TIMEOUTS[_i].property, in_note});
    expect_item(&deployment, 1, (Expected){"db: Java, for HikariCP", TIMEOUTS[_i].call, in_note});
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("deploy", &tests);
    tcase_add_loop_test(tests, writes_a_pool, 0, COUNT_OF(POOLS));
    tcase_add_loop_test(tests, keeps_a_timeout_within_what_hikari_takes, 0, COUNT_OF(TIMEOUTS));
    return suite;
}
