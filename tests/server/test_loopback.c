// The real server over loopback: its main job, and clients that race.
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "tests/server/loopback.h"
#include "tests/support/suite.h"

enum { CLIENTS = 8, ROUNDS = 25 };

static pthread_barrier_t start_line;

static void expect_result(LoopbackClient *client, const char *method, const char *path,
                          const char *body, const char *result) {
    ck_assert_int_eq(loopback_call(client, method, path, body), 200);
    loopback_expect(client, "result", result);
}

static int64_t number_at(const LoopbackClient *client, const char *member) {
    return json_integer_value(json_object_get(client->reply, member));
}

typedef void Job(LoopbackClient *client, int number);

typedef struct {
    pthread_t thread;
    Job *job;
    int number;
} Racer;

static void *run_racer(void *argument) {
    Racer *racer = argument;
    LoopbackClient client = loopback_connect();
    pthread_barrier_wait(&start_line);
    racer->job(&client, racer->number);
    loopback_close(&client);
    return NULL;
}

// Runs the job on CLIENTS threads at once, each with a connection of its own.
static void race(Job *job) {
    Racer racers[CLIENTS];
    pthread_barrier_init(&start_line, NULL, CLIENTS);
    for (int i = 0; i < CLIENTS; i++) {
        racers[i] = (Racer){.job = job, .number = i};
        ck_assert_int_eq(pthread_create(&racers[i].thread, NULL, run_racer, &racers[i]), 0);
    }
    for (int i = 0; i < CLIENTS; i++) {
        pthread_join(racers[i].thread, NULL);
    }
    pthread_barrier_destroy(&start_line);
}

START_TEST(a_pool_lives_from_creation_to_deletion) {
    LoopbackClient client = loopback_connect();
    const char *config = "{'corePoolSize':1,'maximumPoolSize':2,'queueCapacity':1}";
    ck_assert_int_eq(loopback_call(&client, "PUT", "/executors/x", config), 201);

    static const char *const SCRIPT[][4] = {
        {"POST", "/executors/x/threads", "{'threadName':'b'}", "true"},
        {"POST", "/executors/x/threads", "{'threadName':'a'}", "true"},
        {"POST", "/executors/x/threads", "{'threadName':'c'}", "false"},
        {"POST", "/executors/x/tasks", "{'taskId':'t1','durationSteps':2}", "'STARTED:a'"},
        {"POST", "/executors/x/tasks", "{'taskId':'t2','durationSteps':1}", "'STARTED:b'"},
        {"POST", "/executors/x/tasks", "{'taskId':'t3','durationSteps':2}", "'QUEUED'"},
        {"POST", "/executors/x/tasks", "{'taskId':'t4','durationSteps':1}", "'REJECTED'"},
        {"DELETE", "/executors/x/threads/a", NULL, "true"},
        {"GET", "/executors/x/state", NULL,
         "['EXECUTOR:RUNNING','THREAD:a:STOPPING:t1:2','THREAD:b:RUNNING:t2:1','QUEUED:t3']"},
        {"POST", "/executors/x/step", NULL, "['COMPLETED:b:t2','STARTED:b:t3']"},
        {"POST", "/executors/x/shutdown", NULL, "true"},
        {"POST", "/executors/x/step", NULL, "['COMPLETED:a:t1','REMOVED:a']"},
        {"POST", "/executors/x/step", NULL, "['COMPLETED:b:t3','REMOVED:b']"},
        {"GET", "/executors/x/state", NULL, "['EXECUTOR:TERMINATED']"},
    };
    for (size_t i = 0; i < sizeof SCRIPT / sizeof *SCRIPT; i++) {
        expect_result(&client, SCRIPT[i][0], SCRIPT[i][1], SCRIPT[i][2], SCRIPT[i][3]);
    }

    ck_assert_int_eq(loopback_call(&client, "DELETE", "/executors/x", NULL), 204);
    ck_assert_int_eq(loopback_call(&client, "GET", "/executors/x", NULL), 404);
    loopback_close(&client);
}
END_TEST

enum { SHARED_COMMANDS = CLIENTS * ROUNDS * 2 };

static atomic_int creations;
static atomic_bool version_was_seen[SHARED_COMMANDS + 1];

static void claim_version(LoopbackClient *client, const char *path, const char *body) {
    ck_assert_int_eq(loopback_call(client, "POST", path, body), 200);
    int64_t version = number_at(client, "version");
    ck_assert(1 <= version && version <= SHARED_COMMANDS);
    ck_assert(!atomic_exchange(&version_was_seen[version], true));
}

static void share_one_pool(LoopbackClient *client, int number) {
    (void)number;
    long status = loopback_call(client, "PUT", "/executors/x", "{'model':'JDK','corePoolSize':2}");
    ck_assert(status == 201 || status == 409);
    creations += status == 201;
    for (int round = 0; round < ROUNDS; round++) {
        claim_version(client, "/executors/x/tasks", "{'durationSteps':3}");
        claim_version(client, "/executors/x/step", NULL);
    }
}

START_TEST(clients_of_one_pool_take_turns) {
    race(share_one_pool);
    ck_assert_int_eq(creations, 1);

    LoopbackClient client = loopback_connect();
    ck_assert_int_eq(loopback_call(&client, "GET", "/executors/x", NULL), 200);
    ck_assert_int_eq(number_at(&client, "version"), SHARED_COMMANDS);
    ck_assert_int_eq(number_at(&client, "step"), CLIENTS * ROUNDS);
    ck_assert_int_eq(loopback_call(&client, "POST", "/executors/x/step", "{'until':'IDLE'}"), 200);
    ck_assert_int_eq(loopback_call(&client, "GET", "/executors/x/tasks?status=COMPLETED", NULL),
                     200);
    ck_assert_uint_eq(json_array_size(json_object_get(client.reply, "tasks")), CLIENTS * ROUNDS);
    loopback_close(&client);
}
END_TEST

static void use_own_pool(LoopbackClient *client, int number) {
    char pool[40], tasks[50], step[50], body[80], result[80];
    snprintf(pool, sizeof pool, "/executors/own-%d", number);
    snprintf(tasks, sizeof tasks, "%s/tasks", pool);
    snprintf(step, sizeof step, "%s/step", pool);
    ck_assert_int_eq(loopback_call(client, "PUT", pool, "{'corePoolSize':1,'threads':['a']}"), 201);
    for (int round = 0; round < ROUNDS; round++) {
        snprintf(body, sizeof body, "{'taskId':'t%d-%d','durationSteps':1}", number, round);
        expect_result(client, "POST", tasks, body, "'STARTED:a'");
        snprintf(result, sizeof result, "['COMPLETED:a:t%d-%d']", number, round);
        expect_result(client, "POST", step, NULL, result);
        ck_assert_int_eq(number_at(client, "step"), round + 1);
    }
}

START_TEST(clients_of_different_pools_do_not_mix) {
    race(use_own_pool);
}
END_TEST

static atomic_int deletions;

// In each round one client creates the pool, and then two delete it while the rest use it.
static void use_or_delete(LoopbackClient *client, int number) {
    static const char *const REQUESTS[CLIENTS][3] = {
        {"DELETE", "/executors/x", NULL},
        {"DELETE", "/executors?prefix=x", NULL},
        {"POST", "/executors/x/step", NULL},
        {"POST", "/executors/x/tasks", "{'durationSteps':1}"},
        {"GET", "/executors/x/state?atVersion=0", NULL},
        {"GET", "/executors/x/commands", NULL},
        {"GET", "/executors", NULL},
        {"GET", "/executors/x/termination?waitMillis=60000", NULL},
    };
    for (int round = 0; round < 2 * ROUNDS; round++) {
        if (number == 0) {
            const char *config = "{'model':'TOMCAT','corePoolSize':4}";
            ck_assert_int_eq(loopback_call(client, "PUT", "/executors/x", config), 201);
            ck_assert_int_eq(number_at(client, "version"), 0);
        }
        pthread_barrier_wait(&start_line);
        const char *const *request = REQUESTS[(number + round) % CLIENTS];
        long status = loopback_call(client, request[0], request[1], request[2]);
        ck_assert(status == 200 || status == 204 || status == 404);
        ck_assert(!json_is_false(json_object_get(client->reply, "result"))); // no wait ran out
        deletions += (status == 204) + (int)number_at(client, "deleted");
        pthread_barrier_wait(&start_line);
    }
}

START_TEST(a_delete_that_races_other_requests_happens_once) {
    race(use_or_delete);
    ck_assert_int_eq(deletions, 2 * ROUNDS);

    LoopbackClient client = loopback_connect();
    ck_assert_int_eq(loopback_call(&client, "GET", "/executors", NULL), 200);
    loopback_expect(&client, "executors", "[]");
    loopback_close(&client);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("loopback", &tests);
    tcase_add_checked_fixture(tests, loopback_start, loopback_stop);
    tcase_add_test(tests, a_pool_lives_from_creation_to_deletion);
    tcase_add_test(tests, clients_of_one_pool_take_turns);
    tcase_add_test(tests, clients_of_different_pools_do_not_mix);
    tcase_add_test(tests, a_delete_that_races_other_requests_happens_once);
    return suite;
}
