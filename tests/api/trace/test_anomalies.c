// Files that invite a misreading: each is refused or warned of, and its plain neighbour is not.
#include "tests/api/trace/expect.h"

#define DAY "2024-03-01T10:00:0"
#define REQUEST "::1 - - [01/Mar/2024:10:00:00 +0000] \"GET / HTTP/1.1\" 200 512 "
#define COMBINED REQUEST "\"http://a/?b=1\" \"curl\" "
#define NGINX "durationUnit=s&stamp=END"
#define APACHE "durationUnit=us&stamp=START"
#define JMETER "timeStamp,elapsed,label,responseMessage\n"
#define SAMPLER "1709287200001,5,a,OK\n"
#define CONTROLLER "1709287200001,5,b,\"Number of samples in transaction : 1, failing : 0\"\n"
#define RELATIVE "start_ms,duration_ms\n"
#define NINE_WHOLE "1000,1\n2000,1\n1000,1\n2000,1\n1000,1\n2000,1\n1000,1\n2000,1\n1000,1\n"

static const BadTrace REFUSED[] = {
    {"finished_at,queued_ms,duration_ms\n" DAY "1,7,5\n", NULL, "startColumn",
     "Line 2, column 2 (queued_ms) holds no date or Unix time"},
    {"finished_at,queued_time_ms,duration_ms\n" DAY "1,7,5\n", "skipBadRows=true", "startColumn",
     "column 1 (finished_at)"},
    {"finished_at,enqueued,duration\n" DAY "1,7ms,5ms\n", NULL, "startColumn", "(enqueued)"},
    {"date,time_ms,duration_ms\n" DAY "1,7,5\n", NULL, "startColumn", "column 1 (date)"},
    {"end_ms,time_ms\n2000,7\n", NULL, "startColumn", "column 2 (time_ms)"},
    {"start,duration_centi_sec\n" DAY "1,7\n", "durationColumn=2", "durationUnit", "has no unit"},
    {"start,end,duration_s\n" DAY "1.1," DAY "1.3,200\n", NULL, "durationUnit",
     "Line 2, column 3 (duration_s) reads as 200000 ms, but the task ends 200 ms after"},
    {"start,end,duration\n" DAY "1," DAY "1,200s\n", NULL, "durationUnit", "by column 2 (end)"},
    {COMBINED "rt=0.376 uct=0.001\n", NGINX, "durationColumn",
     "column 10 (rt=0.376) to column 11 (uct=0.001)"},
    {COMBINED "rt=\"0.376\" cache=MISS len=3\n", NGINX "&skipBadRows=true", "durationColumn",
     "column 12 (len=3)"},
    {COMBINED "0.376\n", "durationUnit=s&endColumn=4", "endColumn", "Pass stamp=END"},
    {COMBINED "0.376\n", "durationUnit=s&startColumn=4", "startColumn", "Pass stamp=START"},
    {"results.jtl", NULL, "", "\"results.jtl\". If that names a file, put @ before it"},
    {"'{workload:1}'", NULL, "", "'{workload:1}'. cmd.exe"},
    {"a b\n1 2\n", NULL, "startColumn", "tabs or |"},
};

START_TEST(refuses_what_is_ambiguous) {
    expect_refusal(REFUSED[_i]);
}

static const struct {
    const char *text;
    const char *query;
    const char *code;
    const char *detail; // a part of it
} WARNED[] = {
    {RELATIVE "1,5\n2,timeout\n3,5\n4,?\n", "skipBadRows=true", "SKIPPED_ROWS",
     "2 of 4 rows (50%)"},
    {RELATIVE "1,5\n2,\n3,?\n", "skipBadRows=true", "SKIPPED_ROWS",
     "The first: Line 3, column 2 (duration_ms): \\\"\\\" is empty.\""},
    {COMBINED "431 5120\n", APACHE, "DOUBTFUL_TRACE", "Line 1 ends in two whole numbers"},
    {COMBINED "0.376\n", APACHE, "DOUBTFUL_TRACE", "pass durationUnit=s"},
    {COMBINED "rt=1.000\n", "durationUnit=ms&stamp=END", "DOUBTFUL_TRACE", "three decimals"},
    {"created_at,completed_at\n" DAY "1," DAY "3\n", NULL, "DURATIONS_INCLUDE_WAIT", "created_at"},
    {JMETER SAMPLER SAMPLER CONTROLLER, NULL, "DOUBTFUL_TRACE",
     "1 of 3 tasks are rows of JMeter's"},
    {RELATIVE "1,5\n90,5\n" RELATIVE "2,5\n", NULL, "DOUBTFUL_TRACE",
     "Line 4 repeats the header after 2 of 3 tasks"},
    {RELATIVE NINE_WHOLE "1500,1\n", NULL, "COARSE_TIMESTAMPS", "9 of 10 timestamps are whole"},
    {RELATIVE NINE_WHOLE, NULL, "COARSE_TIMESTAMPS", "cron starts, pass spread=false"},
};

START_TEST(warns_of_what_is_suspicious) {
    Reading reading = expect_reading(WARNED[_i].text, WARNED[_i].query);
    expect_text(reading.warnings, WARNED[_i].code);
    expect_text(reading.warnings, WARNED[_i].detail);
    reading_free(&reading);
}

static const GoodTrace PLAIN[] = {
    {"time_ms,duration_ms\n7,5\n9,1\n", "skipBadRows=true", "0+5 2+1"},
    {"date,time_ms,duration_ms\nMonday,1709287200001,5\n", NULL, "0+5"},
    {"queued_at_ms,finished_ms,duration_ms\n7,90,5\n", NULL, "0+5"},
    {"date,time_ms,duration_ms\nMonday,7,5\n", "startColumn=time_ms", "0+5"},
    {"end_ms,time_ms\n2000,7\n", "durationColumn=time_ms", "0+7"},
    {"start,end,duration_ms\n" DAY "1," DAY "1,900\n", NULL, "0+900"},
    {"start,end,duration_ms\n" DAY "1,,900\n", NULL, "0+900"},
    {"start,end,duration_s\n" DAY "1.1," DAY "1.3,200\n", "durationUnit=ms", "0+200"},
    {"start_ms,end_ms,duration_s\n0,40,7\n", "startColumn=1&durationColumn=3", "0+7000"},
    {"started_at,completed_at\n" DAY "1," DAY "3\n", NULL, "0+2000"},
    {COMBINED "rt=0.376 uct=0.001\n", NGINX "&durationColumn=10", "0+376"},
    {COMBINED "cache=MISS rt=0.376\n", NGINX, "0+376"},
    {COMBINED "431 5120 7000\n", APACHE, "0+7"},
    {COMBINED "431 7000\n", APACHE "&durationColumn=11", "0+7"},
    {RELATIVE "1,5\n90,5\n" RELATIVE "89,5\n", NULL, "0+5 88+5 89+5"},
    {RELATIVE "1709287200001,5\n" RELATIVE "1709287200001,6\n", NULL, "0+5 0+6"},
    {RELATIVE "0,1\n0,2\n0,3\n", NULL, "0+1 0+2 0+3"},
};

START_TEST(reads_the_rest_without_a_warning) {
    expect_tasks(PLAIN[_i]);
    Reading reading = expect_reading(PLAIN[_i].text, PLAIN[_i].query);
    ck_assert_str_eq(reading.warnings, "");
    reading_free(&reading);
}

START_TEST(transactions_alone_count_once) {
    Reading reading = expect_reading(JMETER SAMPLER CONTROLLER, "where=label:b");
    ck_assert_ptr_null(strstr(reading.warnings, "DOUBTFUL_TRACE"));
    reading_free(&reading);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("trace anomalies", &tests);
    tcase_add_loop_test(tests, refuses_what_is_ambiguous, 0, COUNT_OF(REFUSED));
    tcase_add_loop_test(tests, warns_of_what_is_suspicious, 0, COUNT_OF(WARNED));
    tcase_add_loop_test(tests, reads_the_rest_without_a_warning, 0, COUNT_OF(PLAIN));
    tcase_add_test(tests, transactions_alone_count_once);
    return suite;
}
