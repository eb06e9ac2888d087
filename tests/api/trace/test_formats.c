// The files of load testers and servers.
#include <stdio.h>

#include "tests/api/trace/expect.h"

enum { MAX_SAMPLE_BYTES = 300000, TEXT_SIZE = 200 };

// The figures were worked out apart from the reader, in decimal arithmetic.
static const struct {
    const char *file;
    const char *query;
    const char *format;
    size_t tasks;
    int64_t total_micros;
    int64_t span_micros;
    int failed;
    bool from_client;
} SAMPLES[] = {
    {"results.jtl", NULL, "JMETER", 3031, 618917000, 119998000, 14, true},
    {"k6.csv", "spread=false", "K6", 30, 4386816, 2230156, 1, true},
    {"hey.csv", NULL, "HEY", 40, 4795400, 1206200, 6, true},
    {"azure.csv", NULL, "AZURE_FUNCTIONS", 20, 41045000, 11989512, 0, false},
    {"nginx.log", "durationUnit=s&stamp=END&spread=false", "ACCESS_LOG", 41, 7769000, 1249000, 6,
     false},
    {"apache.log", "durationUnit=us&stamp=START&spread=false", "ACCESS_LOG", 41, 7751832, 2000000,
     6, false},
    {"tomcat.log", "durationUnit=us&stamp=END&spread=false", "ACCESS_LOG", 41, 7487693, 1199375, 6,
     false},
};

static const char *load_sample(const char *name) {
    static char text[MAX_SAMPLE_BYTES];
    char path[TEXT_SIZE];
    snprintf(path, sizeof path, "tests/api/trace/samples/%s", name);
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

START_TEST(reads_a_sample) {
    Reading reading = expect_reading(load_sample(SAMPLES[_i].file), SAMPLES[_i].query);
    int64_t total_micros = 0;
    for (size_t i = 0; i < reading.count; i++) {
        total_micros += reading.tasks[i].duration_micros;
    }
    ck_assert_uint_eq(reading.count, SAMPLES[_i].tasks);
    ck_assert_int_eq(total_micros, SAMPLES[_i].total_micros);
    ck_assert_int_eq(reading.tasks[reading.count - 1].at_micros, SAMPLES[_i].span_micros);
    char failed[TEXT_SIZE];
    snprintf(failed, sizeof failed, "\"skippedRows\":0,\"failedRows\":%d}", SAMPLES[_i].failed);
    expect_text(reading.source, failed);
    expect_text(reading.source, SAMPLES[_i].format);
    ck_assert_int_eq(strstr(reading.warnings, "DURATIONS_INCLUDE_WAIT") != NULL,
                     SAMPLES[_i].from_client);
    reading_free(&reading);
}

START_TEST(names_stripped_line_ends) {
    static char stripped[MAX_SAMPLE_BYTES];
    size_t length = 0;
    for (const char *at = load_sample(SAMPLES[_i].file); *at; at++) {
        stripped[length] = *at;
        length += *at != '\n';
    }
    stripped[length] = '\0';
    expect_refusal((BadTrace){stripped, SAMPLES[_i].query, "", "--data-binary"});
}

// Each log's last request ran for three seconds, from just after the others.
START_TEST(the_advice_for_a_server_is_right) {
    static const struct {
        const char *file;
        const char *server;
    } LOGS[] = {{"nginx.log", "nginx"}, {"apache.log", "Apache"}, {"tomcat.log", "Tomcat 10"}};
    const char *text = load_sample(LOGS[_i].file);
    Reading refusal = read_trace_input((TraceInput){.bytes = text, .length = strlen(text)});
    const char *advice = strstr(strstr(refusal.problem.detail, LOGS[_i].server), "durationUnit=");
    char query[TEXT_SIZE];
    snprintf(query, sizeof query, "spread=false&%.*s", (int)strcspn(advice, "."), advice);
    Reading reading = expect_reading(text, query);
    size_t slow = 0;
    while (slow + 1 < reading.count && reading.tasks[slow].duration_micros < 1000000) {
        slow++;
    }
    ck_assert_int_eq(reading.tasks[slow].duration_micros / 100000, 30);
    ck_assert_int_ge(reading.tasks[slow].at_micros, 1000000);
    ck_assert_int_le(reading.tasks[slow].at_micros, 2000000);
    reading_free(&reading);
}

#define JMETER "timeStamp,elapsed,label,Latency\n"
#define K6 "metric_name,timestamp,metric_value\n"
#define K6_ROWS(first, second)                                                                     \
    K6 "http_req_duration," first ",100\nvus," first ",1\nhttp_req_duration," second ",50\n"
#define AT(second) "::1 - - [01/Mar/2024:10:00:0" #second " +0000] "
#define GET "\"GET / HTTP/1.1\" 200 512"
#define LOG "durationUnit=ms&stamp=START"

static const GoodTrace GOOD[] = {
    {JMETER "1709287200010,5,a,4\n1709287200000,30,a,4\n", NULL, "0+30 10+5"},
    {JMETER "1709287200010,5,a,4\n1709287200000,30,a,4\n", "stamp=END", "0+30 35+5"},
    {JMETER "1709287200010,5,a,4\n", "durationColumn=latency", "0+4"},
    {JMETER "2024/03/01 10:00:00.010,5,a,4\n2024/03/01 10:00:00.000,30,a,4\n", NULL, "0+30 10+5"},
    {"timeStamp,elapsed\n0,30\n10,5\n", NULL, "0+30 10+5"},
    {"TIMESTAMP\tELAPSED\tLABEL\n1709287200000\t30\ta\n", NULL, "0+30"},
    {K6_ROWS("1709287200", "1709287201"), NULL, "0+100 1050+50"},
    {K6_ROWS("1709287200000", "1709287200500"), NULL, "0+100 550+50"},
    {K6_ROWS("1709287200000000", "1709287200500000"), NULL, "0+100 550+50"},
    {K6_ROWS("1709287200000000000", "1709287200500000000"), NULL, "0+100 550+50"},
    {K6_ROWS("2024-03-01T11:00:00+01:00", "2024-03-01T11:00:00.500000001+01:00"), NULL,
     "0+100 550+50"},
    {K6 "grpc_req_duration,1709287200,7\n", "where=metric_name:grpc_req_duration", "0+7"},
    {AT(0) GET " 7", LOG, "0+7"},
    {AT(0) GET " 7\r\n\r\n" AT(1) GET " 9\r\n", "durationUnit=ms&stamp=END", "0+7 998+9"},
    {AT(0) GET
     " \"-\" \"a \\\" [b] 1\" 7\n[::1]:80 a b c [01/Mar/2024:11:00:01 +0100] \"-\" 400 - 9\n",
     LOG, "0+7 1000+9"},
    {AT(0) "GET / HTTP/1.1 200 512 7\n", LOG, "0+7"},
    {"[2024-03-01T10:00:00.250Z] 200 7\n[2024-03-01T10:00:00.500Z] 200 9\n", LOG, "0+7 250+9"},
    {AT(0) GET " agent=\"a b\" urt=\"7\"\n", LOG, "0+7"},
    {AT(0) GET " agent=\"a b\" rt=7 cache=MISS\n", LOG "&durationColumn=9", "0+7"},
    {AT(0) "\"GET / HTTP/1.1\" 200 (7 ms)\n", LOG "&durationColumn=7", "0+7"},
    {AT(0) "\"GET / HTTP/1.1\" 200 0.007\n", "durationUnit=s&stamp=END", "0+7"},
    {AT(0) GET " 7ms\n", "stamp=END", "0+7"},
    {AT(0) GET " 7\n" AT(1) "\"GET /x HTTP/1.1\" 404 0 9\n", LOG "&where=6:404", "0+9"},
    {AT(0) GET " -\n" AT(1) GET " 7\noops\n" AT(2) GET, LOG "&skipBadRows=true", "0+7"},
};

START_TEST(reads_a_tools_variations) {
    expect_tasks(GOOD[_i]);
}

static const BadTrace BAD[] = {
    {"timestamp,elapsed\n1709287200000,0.25\n", NULL, "durationUnit", "has no unit"},
    {K6 "vus,1709287200,1\n", NULL, "", "no http_req_duration rows"},
    {AT(0) GET " 7\n", NULL, "durationUnit",
     "Tomcat 9 or earlier with %D: durationUnit=ms&stamp=END"},
    {AT(0) GET " 7\n", "durationUnit=ms", "stamp", "Line 1, column 4"},
    {AT(0) GET "\n", LOG, "durationColumn", "\"512\", does not look like a duration"},
    {AT(0) GET " \"-\" \"curl/8.5\"\n", NULL, "durationColumn", "add %D"},
    {AT(0) GET " 7\n" AT(1) GET, LOG, "durationColumn", "Line 2, column 7"},
    {AT(0) GET " 7\n" AT(1) GET " 7" AT(2) GET " 7\n", LOG, "skipBadRows",
     "Line 2 has more than one"},
    {AT(0) GET " 7\noops\n", LOG, "skipBadRows", "Line 2 has no bracketed time"},
    {AT(0) GET " 7\n", LOG "&where=status:200", "where", "position from 1"},
    {"[01/Mar/2024:10:00:00 +0000] 200 7[01/Mar/2024:10:00:01 +0000] 200 9", LOG, "",
     "--data-binary"},
};

START_TEST(refuses_with_the_cure) {
    expect_refusal(BAD[_i]);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("trace formats", &tests);
    tcase_add_loop_test(tests, reads_a_sample, 0, COUNT_OF(SAMPLES));
    tcase_add_loop_test(tests, names_stripped_line_ends, 0, COUNT_OF(SAMPLES));
    tcase_add_loop_test(tests, the_advice_for_a_server_is_right, 0, 3);
    tcase_add_loop_test(tests, reads_a_tools_variations, 0, COUNT_OF(GOOD));
    tcase_add_loop_test(tests, refuses_with_the_cure, 0, COUNT_OF(BAD));
    return suite;
}
