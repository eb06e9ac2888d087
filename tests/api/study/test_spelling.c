// One message, as a reply and as the command line spell it.
#include "api/study/pool/plan.h"
#include "tests/support/suite.h"

#define TABLE "start_ms,duration_ms\n"
#define LOG "::1 - - [01/Mar/2024:10:00:00 +0000] \"GET / HTTP/1.1\" 200 5 12\n"

static void expect_spelled(Message message, Spelling spelling, const char *part) {
    Allocator system = allocator_system();
    Buffer text = {.allocator = &system};
    message_spell(message, spelling, &text);
    ck_assert_msg(strstr(buffer_string(&text), part), "%s\nlacks: %s", buffer_string(&text), part);
    if (spelling == SPELLING_QUERY) {
        ck_assert_str_eq(buffer_string(&text), message.text);
    }
    buffer_free(&text);
}

static const struct {
    const char *trace;
    Parameter parameters[2];
    const char *as_query;
    const char *as_flag;
} REFUSALS[] = {
    {LOG LOG,
     {{"corePoolSize", "1"}},
     "$request_time: durationUnit=s&stamp=END. Apache",
     "$request_time: --duration-unit s --stamp END. Apache"},
    {TABLE "1,x\n", {{"corePoolSize", "1"}}, "pass skipBadRows=true to", "pass --skip-bad-rows to"},
    {TABLE "1,x\n",
     {{"corePoolSize", "1"}, {"skipBadRows", "true"}},
     "pass skipBadRows=true to",
     "pass --skip-bad-rows to"},
    {TABLE "1,2\n",
     {{"seed", "1"}},
     "corePoolSize is required, as in ?corePoolSize=8,16. The body",
     "--core-pool-size is required, as in --core-pool-size 8,16. The input"},
    {TABLE "1,2\n", {{"corePoolSize", "x"}}, "corePoolSize must be", "--core-pool-size must be"},
    {TABLE "1,2\n",
     {{"corePoolSize", "2"}, {"maximumPoolSize", "1"}},
     "corePoolSize",
     "--core-pool-size"},
    {TABLE "1,2\n",
     {{"corePoolSize", "1"}, {"timeUnit", "h"}},
     "timeUnit must",
     "--time-unit must"},
    {TABLE "01/02/2024 10:00,2\n",
     {{"corePoolSize", "1"}},
     "%m/%d/%Y %H:%M:%S; in a URL, write each % as %25.",
     "Pass --time-format, such as %d/%m/%Y %H:%M:%S or %m/%d/%Y %H:%M:%S."},
    // Users' text stays as it is, even if it has an option's name or the bytes of a mark.
    {TABLE "1,2\n",
     {{"myOption", "1"}},
     "myOption is not a known query parameter; the known ones are series, seed,",
     "myOption is not a known option; the known ones are --series, --seed,"},
    {TABLE "1,timeUnit=s {{stamp}}" HTTP_OR("a", "b") "%s\n",
     {{"corePoolSize", "1"}},
     "\"timeUnit=s {{stamp}}" HTTP_OR("a", "b") "%s\" is not",
     "\"timeUnit=s {{stamp}}" HTTP_OR("a", "b") "%s\" is not"},
};

static bool read_plan(Plan *plan, const char *trace, const Parameter items[2], Problem *problem) {
    Parameters parameters = {items, items[1].name ? 2 : 1};
    return plan_feed_trace(plan, parameters, trace, strlen(trace), problem) &&
           plan_finish_trace(plan, problem);
}

START_TEST(spells_a_refusal) {
    Allocator system = allocator_system();
    Plan plan;
    plan_init(&plan, STUDY_SWEEP, &system);
    Problem problem = {0};
    ck_assert(!read_plan(&plan, REFUSALS[_i].trace, REFUSALS[_i].parameters, &problem));
    expect_spelled(problem_message(&problem), SPELLING_QUERY, REFUSALS[_i].as_query);
    expect_spelled(problem_message(&problem), SPELLING_FLAG, REFUSALS[_i].as_flag);
    plan_free(&plan);
}

START_TEST(spells_warnings) {
    static const Parameter PARAMETERS[] = {{"corePoolSize", "1"}, {"skipBadRows", "true"}};
    static const char TRACE[] =
        TABLE "1000,2\n1000,\"x Correct it, or pass skipBadRows\"\n1000,3\n";
    Allocator system = allocator_system();
    Plan plan;
    plan_init(&plan, STUDY_SWEEP, &system);
    Problem problem = {0};
    ck_assert(read_plan(&plan, TRACE, PARAMETERS, &problem));
    Warnings warnings = warnings_empty(&system);
    trace_add_warnings(plan.trace, &warnings);
    ck_assert_uint_eq(warnings.list.count, 2);
    Message skipped = warnings_message(&warnings, 0);
    expect_spelled(skipped, SPELLING_FLAG, "or pass skipBadRows\" is not a duration");
    ck_assert_str_eq(strstr(skipped.text, "1m 23s"), "1m 23s.");
    expect_spelled(warnings_message(&warnings, 1), SPELLING_QUERY, "pass spread=false to keep");
    expect_spelled(warnings_message(&warnings, 1), SPELLING_FLAG, "pass --spread=false to keep");
    warnings_free(&warnings);
    plan_free(&plan);
}

START_TEST(gives_options_as_data) {
    Problem problem;
    problem_invalid_option(&problem, "stamp", "%s {{?timeUnit=%s}}", "where=a:b", "ms");
    MessageOption option;
    ck_assert(message_option(problem_message(&problem), 0, &option));
    ck_assert_uint_eq(option.name_length, strlen("stamp"));
    ck_assert_ptr_null(option.value);
    ck_assert(message_option(problem_message(&problem), 1, &option));
    ck_assert_uint_eq(option.name_length, strlen("timeUnit"));
    ck_assert_mem_eq(option.name, "timeUnit", option.name_length);
    ck_assert_uint_eq(option.value_length, strlen("ms"));
    ck_assert_mem_eq(option.value, "ms", option.value_length);
    ck_assert(!message_option(problem_message(&problem), 2, &option));
}

START_TEST(fields_of_a_document_are_no_options) {
    Problem problem;
    problem_invalid(&problem, "a", "needs {{queueCapacity}}" HTTP_OR(" in the body", " there"));
    expect_spelled(problem_message(&problem), SPELLING_FIELD, "a needs queueCapacity there");
    problem_within(&problem, "pool");
    expect_spelled(problem_message(&problem), SPELLING_FLAG, "pool.a needs queueCapacity there");
}

START_TEST(an_option_that_is_cut_off_has_no_mark) {
    for (int width = PROBLEM_DETAIL_SIZE - 12; width < PROBLEM_DETAIL_SIZE + 2; width++) {
        Problem problem;
        problem_set(&problem, PROBLEM_INVALID, NULL, "%*s{{timeUnit}}", width, "");
        bool is_whole = strstr(problem.detail, "timeUnit");
        ck_assert_uint_eq(problem.mark_count, is_whole);
        expect_spelled(problem_message(&problem), SPELLING_FLAG, is_whole ? " --time-unit" : " ");
    }
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("spelling", &tests);
    tcase_add_loop_test(tests, spells_a_refusal, 0, COUNT_OF(REFUSALS));
    tcase_add_test(tests, spells_warnings);
    tcase_add_test(tests, gives_options_as_data);
    tcase_add_test(tests, fields_of_a_document_are_no_options);
    tcase_add_test(tests, an_option_that_is_cut_off_has_no_mark);
    return suite;
}
