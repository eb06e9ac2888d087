// Fails the Nth allocation of each request in a script, for rising N. The request then either
// succeeds as usual, or is refused with nothing changed and works when it is sent again.
#include <stdlib.h>

#include "api/routes/routes.h"
#include "tests/api/node.h"
#include "tests/support/suite.h"

#define A "/executors/manual"
#define B "/executors/on-demand"
#define STREAM " Accept: text/event-stream\t"
#define FIVE(text) text text text text text
#define SUBMITS FIVE("{\"op\":\"submitTask\",\"durationSteps\":2},")
#define WORKLOAD                                                                                   \
    "\"workload\":{\"count\":50,\"arrivals\":{\"distribution\":\"EVEN\",\"ratePerSecond\":100},"   \
    "\"durations\":{\"distribution\":\"CONSTANT\",\"meanMillis\":35}}"
#define TRACE "start_ms,duration_ms\n" FIVE("20,35\n10,12.5\n")

#define SCENARIO                                                                                   \
    "{seconds: 1, replications: 2, pools: {p: {corePoolSize: 1}}, resources: {r: {size: 1}}, "     \
    "cpus: {c: {cores: 1}}, tasks: {a: {pool: p, steps: [{computeMillis: &t 30}, {call: b}]}, "    \
    "b: {steps: [{hold: r, steps: [{waitMillis: *t}]}]}}, objective: {p99ResponseMillis: 70}, "    \
    "sources: {s: {task: a, users: 2, timeoutMillis: 500}}}"

// A search makes many runs, so this one is as small as can be.
#define SEARCHED                                                                                   \
    "{seconds: 0.1, replications: 1, resources: {r: {size: 1}}, objective: {p99ResponseMillis: "   \
    "30}, "                                                                                        \
    "tasks: {a: {steps: [{hold: r, steps: [{waitMillis: 20}]}]}}, sources: {s: {task: a, users: "  \
    "4}}, "                                                                                        \
    "tune: [{path: resources.r.size, min: 3, max: 4}]}"

#define SCRAPE(n)                                                                                  \
    "hikaricp_connections_usage_seconds_sum{pool=\"p\"} " n "0\n"                                  \
    "http_server_requests_seconds_bucket{uri=\"/a\",le=\"1\"} " n "0\n"                            \
    "http_server_requests_seconds_count{uri=\"/a\"} " n "0\n"                                      \
    "http_server_requests_seconds_sum{uri=\"/a\"} " n "\nprocess_uptime_seconds " n "0\n"

// These change nothing, and are tried on a node that is still empty.
static const char *const STUDIES[] = {
    "POST /simulations {\"pool\":{\"corePoolSize\":[2,4]}," WORKLOAD "}",
    "POST /simulations?series=4" STREAM "{\"pool\":{\"corePoolSize\":4}," WORKLOAD "}",
    "POST /simulations?corePoolSize=2 Accept: text/csv\t" TRACE,
    "POST /sizing {\"objective\":{\"p99WaitMillis\":10}," WORKLOAD "}",
    "POST /sizing?p99WaitMillis=10 " TRACE,
    "POST /simulations?corePoolSize=9&p99WaitMillis=1000&loadFactor=2 " TRACE,
    "POST /scenarios/run?series=2&set=seed=2 " SCENARIO,
    "POST /scenarios/run Accept: text/csv\t" SCENARIO,
    "POST /scenarios/edit?set=seed=2 " SCENARIO,
    "POST /scenarios/capacity " SEARCHED,
    "POST /scenarios/tune " SEARCHED,
    "POST /scenarios/remedies " SEARCHED,
    "POST /scenarios/draft?connections=1&cores=1 " TRACE,
    "POST /scenarios/draft " SCRAPE("1") SCRAPE("3"),
    "GET /healthz",
    "GET /access",
    "GET /",
    "GET /openapi.yaml",
    "GET /assets/index.html",
    "GET /assets/shared/dom.js",
};

static const char *const SCRIPT[] = {
    "PUT " A " {\"corePoolSize\":2,\"maximumPoolSize\":4,\"threads\":[\"a\"]}",
    "POST " A "/threads {\"threadName\":\"b\"}",
    "POST " A "/tasks {\"taskId\":\"first\",\"durationSteps\":3}",
    "POST " A "/commands {\"commands\":[" SUBMITS "{\"op\":\"step\",\"steps\":4}," SUBMITS
    "{\"op\":\"submitTask\",\"taskId\":\"last\",\"durationSteps\":1}]}",
    "DELETE " A "/tasks/last",
    "DELETE " A "/threads/a",
    "POST " A "/step?pretty {\"steps\":9}",
    "GET " A,
    "GET " A "/state?pretty",
    "GET " A "/state?atStep=9",
    "GET " A "/commands?atVersion=10",
    "GET " A "/tasks",
    "GET " A "/tasks/first",
    "GET " A "/events?after=3",
    "GET " A "/events" STREAM,
    "GET " A "/termination?waitMillis=10",
    "GET " A "/metrics",
    "POST " A "/shutdown-now",
    "PUT " B " {\"model\":\"JDK\",\"corePoolSize\":1,\"commands\":[" SUBMITS "{\"op\":\"step\"}]}",
    "PATCH " B " {\"corePoolSize\":9,\"maximumPoolSize\":9}",
    "POST " B "/prestart",
    "POST " B "/tasks {\"taskId\":\"open\",\"open\":true,\"waitsFor\":[\"inner\"]}",
    "POST " B "/commands?events=true {\"commands\":[{\"op\":\"submitTask\",\"taskId\":\"inner\","
    "\"durationSteps\":1,\"waitsFor\":[\"open\"]},{\"op\":\"step\",\"until\":\"IDLE\"}]}",
    "GET " B "/state",
    "POST " B "/tasks/open/complete {\"failed\":true}",
    "GET " B "/state?atVersion=11",
    "POST " B "/shutdown",
    "POST " B "/step {\"until\":\"TERMINATED\"}",
    "POST /executors {\"corePoolSize\":1}",
    "GET /executors",
    "GET /metrics",
    "DELETE " A,
    "DELETE /executors?prefix=on-",
};

// With a cold store, each request must first load its executor.
typedef enum { NO_STORE, WARM_STORE, COLD_STORE, STORAGE_KINDS } Storage;

typedef struct {
    const char *const *lines;
    size_t index; // of the line under test; those before it set the scene
    size_t first;
    Storage storage;
    FakeStore store;
    Node node;
} Trial;

typedef struct {
    unsigned status;
    char *reply;
    char *state;
} Result;

// Takes made-up ids and incarnations out of the text, which it returns.
static char *without_chance(char *text) {
    char *to = text;
    for (const char *from = text; *from;) {
        size_t digits = strspn(from, "0123456789abcdef");
        from += digits >= 12 ? digits - 1 : 0;
        *to++ = (char)(digits >= 12 ? '#' : *from);
        from++;
    }
    *to = '\0';
    return text;
}

static void begin_trial(Trial *trial) {
    FakeStore *store = trial->storage == NO_STORE ? NULL : &trial->store;
    fake_store_init(&trial->store, false);
    node_start(&trial->node, store);
    for (size_t i = trial->first; i < trial->index; i++) {
        if (strncmp(trial->lines[i], "GET", 3) != 0) {
            call_end(call_send(&trial->node, "%s", trial->lines[i]));
        }
    }
    if (trial->storage == COLD_STORE) {
        node_stop(&trial->node);
        node_start(&trial->node, store);
    }
}

static void end_trial(Trial *trial) {
    node_stop(&trial->node);
    fake_store_destroy(&trial->store);
}

static char *state_of(Trial *trial) {
    char *state = node_snapshot(&trial->node);
    if (trial->node.store) {
        char *stored = stored_snapshot(&trial->store);
        NODE_REQUIRE(strcmp(state, stored) == 0, trial->lines[trial->index]);
        free(stored);
    }
    return without_chance(state);
}

// Sends the line under test. Only JSON is kept: metrics and progress vary, and a stream that has
// begun can only end early.
static Result attempt(Trial *trial, bool *has_failed) {
    Call *call = call_now(&trial->node, "%s", trial->lines[trial->index]);
    node_resume(&trial->node);
    *has_failed = trial->node.memory.has_failed;
    fail_allocation(&trial->node.memory, 0, false);
    Result result = {call->status, without_chance(strdup(call->is_json ? call_text(call) : "")),
                     state_of(trial)};
    call_end(call);
    return result;
}

static void free_result(Result *result) {
    free(result->reply);
    free(result->state);
}

// Returns whether the request got as far as an Nth allocation.
static bool fail_nth(Trial *trial, long n, bool and_later, const char *before, Result usual) {
    const char *line = trial->lines[trial->index];
    bool has_failed;
    begin_trial(trial);
    fail_allocation(&trial->node.memory, n, and_later);
    Result result = attempt(trial, &has_failed);
    if (has_failed && result.status == (strncmp(line, "GET", 3) == 0 ? 503 : 507)) {
        ck_assert_msg(strcmp(result.state, before) == 0, "%.80s, failing %ld", line, n);
        free_result(&result);
        result = attempt(trial, &(bool){0});
    }
    ck_assert_msg(result.status == usual.status && strcmp(result.reply, usual.reply) == 0 &&
                      strcmp(result.state, usual.state) == 0,
                  "%.80s, failing %ld: %u %.500s", line, n, result.status, result.reply);
    free_result(&result);
    end_trial(trial);
    return has_failed;
}

// Returns how many failures it brought about.
static long fail_each_allocation(Trial *trial) {
    begin_trial(trial);
    char *before = state_of(trial);
    Result usual = attempt(trial, &(bool){0});
    end_trial(trial);
    ck_assert_msg(usual.status < 300, "%.80s: %s", trial->lines[trial->index], usual.reply);
    long n = 1;
    for (; fail_nth(trial, n, false, before, usual); n++) {
        if (trial->storage != COLD_STORE) { // which takes long, and mostly loads
            fail_nth(trial, n, true, before, usual);
        }
    }
    free(before);
    free_result(&usual);
    return n - 1;
}

START_TEST(executors_stay_whole) {
    long failures = 0;
    for (size_t i = 0; i < COUNT_OF(SCRIPT); i++) {
        failures += fail_each_allocation(&(Trial){SCRIPT, i, .storage = (Storage)_i});
    }
    ck_assert_int_gt(failures, 2 * COUNT_OF(SCRIPT));
}
END_TEST

START_TEST(simulations_leave_nothing_behind) {
    long failures = 0;
    for (size_t i = 0; i < COUNT_OF(STUDIES); i++) {
        failures += fail_each_allocation(&(Trial){STUDIES, i, .first = i});
    }
    ck_assert_int_gt(failures, 2 * COUNT_OF(STUDIES));
}
END_TEST

static void note_routes(Node *node, const char *const *lines, size_t count, bool *is_covered) {
    for (size_t i = 0; i < count; i++) {
        Call *call = call_now(node, "%s", lines[i]);
        is_covered[call->request.route - ROUTES] = true;
        call_end(call);
    }
}

START_TEST(every_route_is_tried) {
    bool is_covered[MAX_ROUTES] = {0};
    Node node;
    node_start(&node, NULL);
    note_routes(&node, SCRIPT, COUNT_OF(SCRIPT), is_covered);
    note_routes(&node, STUDIES, COUNT_OF(STUDIES), is_covered);
    node_stop(&node);
    for (size_t i = 0; i < ROUTE_COUNT; i++) {
        ck_assert_msg(is_covered[i], "no request for %s", ROUTES[i].operation_id);
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("allocation failures", &tests);
    tcase_add_loop_test(tests, executors_stay_whole, 0, STORAGE_KINDS);
    tcase_add_test(tests, simulations_leave_nothing_behind);
    tcase_add_test(tests, every_route_is_tried);
    return suite;
}
