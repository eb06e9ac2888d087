// Which settings and names are legal, and which setting takes the blame.
#include <string.h>

#include "tests/core/support/notation.h"
#include "tests/support/suite.h"

enum { LEGAL = -1 };

static const struct {
    const char *settings;
    int blamed;
} CREATIONS[] = {
    {"core=1 max=1 keep=0 queue=1", LEGAL},
    {"core=1000 max=1000 keep=1000000 queue=100000 hook=1000000", LEGAL},
    {"core=0", SETTING_CORE_SIZE},
    {"core=1001", SETTING_CORE_SIZE},
    {"core=1 max=1001", SETTING_MAX_SIZE},
    {"core=3 max=2", SETTING_MAX_SIZE},
    {"core=1 queue=0", SETTING_QUEUE_CAPACITY},
    {"core=1 queue=-1", SETTING_QUEUE_CAPACITY},
    {"core=1 queue=100001", SETTING_QUEUE_CAPACITY},
    {"core=1 keep=-1", SETTING_KEEP_ALIVE},
    {"core=1 hook=-1", SETTING_TERMINATED_HOOK},
    {"core=1 timeout=1", SETTING_CORE_TIMEOUT},
    {"model=JDK core=0 max=1 keep=0 queue=0", LEGAL},
    {"model=JDK core=10000 max=2147483647 queue=2147483647 keep=1 timeout=1", LEGAL},
    {"model=JDK core=-1", SETTING_CORE_SIZE},
    {"model=JDK core=10001", SETTING_CORE_SIZE},
    {"model=JDK core=0 max=0", SETTING_MAX_SIZE},
    {"model=JDK core=3 max=2", SETTING_MAX_SIZE},
    {"model=JDK core=1 max=2147483648", SETTING_MAX_SIZE},
    {"model=JDK core=1 queue=-2", SETTING_QUEUE_CAPACITY},
    {"model=JDK core=1 queue=2147483648", SETTING_QUEUE_CAPACITY},
    {"model=JDK core=1 queue=0 policy=DISCARD_OLDEST", SETTING_POLICY},
    {"model=JDK core=1 keep=0 timeout=1", SETTING_CORE_TIMEOUT},
    {"model=TOMCAT core=0 queue=-1", LEGAL},
    {"model=TOMCAT core=10001", SETTING_CORE_SIZE},
    {"model=TOMCAT core=1 queue=0", SETTING_QUEUE_CAPACITY},
};

static const struct {
    const char *settings;
    const char *patch;
    int blamed;
} CHANGES[] = {
    {"core=1 max=2", "", LEGAL},
    {"core=1 max=2", "core=5 max=5", LEGAL},
    {"core=1 max=2", "core=5", SETTING_CORE_SIZE},
    {"core=2 max=2", "max=1", SETTING_MAX_SIZE},
    {"core=1", "queue=0", SETTING_QUEUE_CAPACITY},
    {"core=1", "model=MANUAL hook=0", LEGAL},
    {"core=1", "model=JDK", SETTING_MODEL},
    {"core=1", "hook=1", SETTING_TERMINATED_HOOK},
    {"model=JDK core=1 queue=5", "queue=-1", LEGAL},
    {"model=JDK core=1 queue=5", "queue=0", SETTING_QUEUE_CAPACITY},
    {"model=JDK core=1 queue=0", "queue=5", SETTING_QUEUE_CAPACITY},
    {"model=JDK core=1 queue=0", "policy=DISCARD_OLDEST", SETTING_POLICY},
    {"model=JDK core=1 timeout=1", "keep=0", SETTING_KEEP_ALIVE},
    {"model=JDK core=1 timeout=1", "keep=0 timeout=0", LEGAL},
    {"model=JDK core=1 keep=0", "timeout=1", SETTING_CORE_TIMEOUT},
};

static int blame_of(ConfigViolation violation) {
    return violation.rule ? (int)violation.setting : LEGAL;
}

START_TEST(a_config_is_held_to_the_limits_of_its_model) {
    Config config = notation_config(CREATIONS[_i].settings);
    ck_assert_int_eq(blame_of(config_check(&config)), CREATIONS[_i].blamed);
}
END_TEST

START_TEST(a_change_is_checked_on_its_result_and_blames_a_setting_that_it_gives) {
    Config config = notation_config(CHANGES[_i].settings);
    ConfigPatch patch = notation_patch(CHANGES[_i].patch);
    ck_assert_int_eq(blame_of(config_check_change(&config, &patch)), CHANGES[_i].blamed);
}
END_TEST

START_TEST(defaults_follow_the_model_and_the_core_size) {
    Config manual = notation_config("core=4");
    ck_assert(manual.model == MODEL_MANUAL && manual.policy == POLICY_ABORT);
    ck_assert(manual.max_size == 4 && manual.keep_alive_steps == 60);
    ck_assert(manual.queue_capacity == 100000 && manual.terminated_hook_steps == 0);
    ck_assert(!manual.allow_core_timeout);
    Config jdk = notation_config("model=JDK core=0");
    ck_assert(jdk.max_size == 1 && jdk.queue_capacity == QUEUE_UNBOUNDED);
}
END_TEST

static bool holds_for(bool (*warning)(const Config *), const char *settings) {
    Config config = notation_config(settings);
    return warning(&config);
}

START_TEST(only_an_unbounded_jdk_queue_makes_the_maximum_unreachable) {
    ck_assert(holds_for(config_max_is_unreachable, "model=JDK core=2 max=3"));
    ck_assert(holds_for(config_max_is_unreachable, "model=JDK core=0 max=2"));
    ck_assert(!holds_for(config_max_is_unreachable, "model=JDK core=0 max=1"));
    ck_assert(!holds_for(config_max_is_unreachable, "model=JDK core=2 max=3 queue=9"));
    ck_assert(!holds_for(config_max_is_unreachable, "model=TOMCAT core=2 max=3"));
    ck_assert(!holds_for(config_max_is_unreachable, "core=2 max=3"));
}
END_TEST

START_TEST(the_discarding_policies_lose_tasks_silently) {
    ck_assert(holds_for(config_loses_silently, "policy=DISCARD"));
    ck_assert(holds_for(config_loses_silently, "policy=DISCARD_OLDEST"));
    ck_assert(!holds_for(config_loses_silently, "policy=ABORT"));
    ck_assert(!holds_for(config_loses_silently, "policy=CALLER_RUNS"));
}
END_TEST

START_TEST(a_name_is_one_to_a_hundred_letters_digits_underscores_and_hyphens) {
    static const char allowed[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
    for (int byte = 0; byte <= UINT8_MAX; byte++) {
        bool is_allowed = memchr(allowed, byte, sizeof allowed - 1) != NULL;
        ck_assert(name_is_valid((char[]){'a', (char)byte}, 2) == is_allowed);
    }
    char name[101];
    memset(name, 'x', sizeof name);
    ck_assert(name_is_valid(name, 1) && name_is_valid(name, 100));
    ck_assert(!name_is_valid(name, 0) && !name_is_valid(name, 101));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("config", &tests);
    tcase_add_loop_test(tests, a_config_is_held_to_the_limits_of_its_model, 0, COUNT_OF(CREATIONS));
    tcase_add_loop_test(tests, a_change_is_checked_on_its_result_and_blames_a_setting_that_it_gives,
                        0, COUNT_OF(CHANGES));
    tcase_add_test(tests, defaults_follow_the_model_and_the_core_size);
    tcase_add_test(tests, only_an_unbounded_jdk_queue_makes_the_maximum_unreachable);
    tcase_add_test(tests, the_discarding_policies_lose_tasks_silently);
    tcase_add_test(tests, a_name_is_one_to_a_hundred_letters_digits_underscores_and_hyphens);
    return suite;
}
