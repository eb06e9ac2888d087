// The logs of proxies, testers and applications, in their variations.
#include "tests/api/trace/expect.h"

#define AT(second) "[01/Mar/2024:10:00:0" #second ".000] "
#define HAPROXY(second, timers, rest)                                                              \
    "haproxy[7]: 192.0.2.1:5 " AT(second) "in shop/a " timers " 200 5 - - ---- 1/1/0/0/0 "         \
                                          "0/0 " rest
#define GET "\"GET /a/7 HTTP/1.1\""
#define ON(day, seconds, millis) "[" day "/2024:10:00:0" #seconds "] " GET " 200 5 " #millis "\n"
#define ELB(second, times)                                                                         \
    "2024-03-01T10:00:0" #second "Z lb 192.0.2.1:5 192.0.2.2:80 " times " 200 200 0 5 " GET "\n"
#define ENVOY(second, rest) "[2024-03-01T10:00:0" #second ".000Z] " GET " 200 - " rest "\n"
#define W3C "#Version: 1.0\n#Fields: date time cs-uri-stem sc-status "
#define DAY "2024-03-01 10:00:0"
#define JMETER "timeStamp,elapsed,label,responseMessage,threadName\n"
#define TRANSACTION "\"Number of samples in transaction : 2, number of failing samples : 0\""

static const GoodTrace GOOD[] = {
    {"Proxy in started.\n" HAPROXY(0, "0/0/1/5/7", GET "\n") "Server shop/a is DOWN\n" HAPROXY(
         1, "0/-1/-1/-1/+9", "{a b} {} " GET "\n"),
     NULL, "0+7 1000+9"},
    {HAPROXY(0, "0/0/1/5/7", GET "\n") HAPROXY(1, "0/0/1/5/9", "\"GET /b HTTP/1.1\"\n"),
     "where=endpoint:/b", "0+9"},
    {ELB(0, "0.1 0.007 0.1") ELB(1, "-1 -1 -1") ELB(2, "0.1 0.009 0.1"), NULL, "0+7 2000+9"},
    {"h2 " ELB(0, "0.1 0.007 0.1") "https " ELB(1, "0.1 0.009 0.1"), NULL, "0+7 998+9"},
    {ENVOY(0, "0 5 7 6 \"-\"") "[2024-03-01 10:00:00.5][1][info] ready\n" ENVOY(1, "0 5 9 - \"-\""),
     NULL, "0+7 1000+9"},
    {ENVOY(0, "via_upstream - \"-\" 0 5 7 6 \"-\""), NULL, "0+7"},
    {ENVOY(0, "0 5 7 6 \"-\""), "durationColumn=8&durationUnit=ms&stamp=START", "0+6"},
    {W3C "sc-substatus time-taken\n" DAY "0 /a 200 0 7\n#Date: 2024\n"
         "#Fields: time-taken date time sc-substatus\n9 " DAY "1 0\n",
     NULL, "0+7 998+9"},
    {W3C "time-taken\n2024-03-01\t10:00:00\t/a\t200\t0.007\n", "durationUnit=s", "0+7"},
    {"RUN\tShop\tshop\t1709287200000\t \t3.9.5\nUSER\tBuy\tSTART\t1709287200000\n"
     "REQUEST\t\thome\t1709287200000\t1709287200007\tOK\t \n"
     "REQUEST\tpay\tcard\t1709287201000\t1709287201009\tKO\tfound 500\n"
     "GROUP\tpay\t1709287201000\t1709287201009\t9\tKO\n",
     NULL, "0+7 1000+9"},
    {"starttime\tseconds\tctime\tdtime\tttime\twait\nFri Mar 01 10:00:00 "
     "2024\t1709287200\t1\t6\t7\t5\n",
     NULL, "0+7"},

    // Access logs.
    {DAY "0,000 [INFO ] /192.0.2.1:5 " GET " 200 7\n" DAY "1,000 [INFO ] /192.0.2.1:5 " GET
         " 200 9\n",
     "durationUnit=ms&stamp=START", "0+7 1000+9"},
    {AT(0) GET " 200 (7000 ms)\n", "durationUnit=us&stamp=END", "0+7"},
    {AT(0) GET " 200 5 7 ms\n", "stamp=END", "0+7"},
    {ON("01/Mar", 0.123, 7) ON("01/Mar", 0.123, 8) ON("01/Mar", 0.124, 6) ON("01/Mar", 0.123, 9)
         ON("31/Feb", 0.123, 1) ON("31/Feb", 0.123, 2),
     "durationUnit=ms&stamp=START&skipBadRows=true", "0+7 0+8 0+9 1+6"}, // dates that repeat

    // Keys and values.
    {"time=\"" DAY "0\" msg=\"a b=1\" duration=7ms\nlevel=info msg=ready\nduration=9ms time=" DAY
     "1\n",
     NULL, "0+7 1000+9"},
    {"time:" AT(0) "\treq:GET /a HTTP/1.1\treqtime:0.007\n",
     "durationColumn=reqtime&durationUnit=s", "0+7"},
    {DAY "0.5 INFO done path=/a duration_ms=7\n" DAY "1.5 WARN very slow path=/b duration_ms=9\n",
     "stamp=END", "0+7 998+9"},
    {"ts: 1709287200, took: 7ms\nts: 1709287201, took: 9ms\n", "durationColumn=took", "0+7 1000+9"},
    {"ts=1709287200 took=7ms app=a\nts=1709287201 took=9ms\n", "where=app:a", "0+7"},

    // Fields by position.
    {"INFO " DAY "0.5 +0100 job (7 ms) done at last\nINFO " DAY "1.5 +0100 job (9 ms)\n",
     "startColumn=2&durationColumn=6", "0+7 1000+9"},
    {"Mar  1 10:00:00 web took=7\nMar  1 10:00:01 web took=9\n",
     "endColumn=1&durationColumn=5&durationUnit=ms&timeFormat=%b %d %T", "0+7 998+9"},

    // JMeter's parents: a page, a transaction after its requests, and one before them.
    {JMETER "0,30,a,OK,t1\n0,10,a-0,OK,t1\n10,20,a-1,OK,t1\n40,5,a,OK,t1\n", NULL,
     "0+10 10+20 40+5"},
    {JMETER "0,30,a,OK,t1\n0,10,http://a/,OK,t1\n10,20,http://b/,OK,t1\n", NULL, "0+10 10+20"},
    {JMETER "1,10,a,OK,t1\n2,4,a,OK,t2\n11,20,b,OK,t1\n0,30,buy," TRANSACTION ",t1\n", NULL,
     "0+10 1+4 10+20"},
    {JMETER "0,31,buy," TRANSACTION
            ",t1\n1,10,a,OK,t1\n1,4,a-0,OK,t1\n5,6,a-1,OK,t1\n11,20,b,OK,t1\n",
     NULL, "0+4 4+6 10+20"},
    {JMETER "0,30,buy," TRANSACTION ",t1\n30,30,buy," TRANSACTION ",t1\n", NULL, "0+30 30+30"},
    {JMETER "0,30,a,OK,t1\n0,10,b,OK,t2\n", NULL, "0+30 0+10"},
    {JMETER "30,30,a,OK,t1\n10,10,a-0,OK,t1\n30,20,a-1,OK,t1\n", "stamp=END", "0+10 10+20"},
    {JMETER "0,30,a,OK,t1\n0,10,a-0,OK,t1\n", "where=label:a", "0+30"},
};

START_TEST(reads_a_logs_variations) {
    expect_tasks(GOOD[_i]);
}

static const BadTrace BAD[] = {
    {HAPROXY(0, "0/0/1/5/7", GET "\n") "haproxy[7]: 0/0/1/5/7 200\n", NULL, "skipBadRows",
     "Line 2 lacks the fields of the lines before it, which are in the format HAPROXY"},
    {"RUN\ta\t1709287200000\nINFO REQUEST\t\ta\t1709287200000\t1709287200007\tOK\n", NULL,
     "skipBadRows", "Line 2"},
    {ELB(0, "-1 -1 -1"), NULL, "", "reached a server"},
    {W3C "\n" DAY "0 /a 200\n", NULL, "", "without one of the fields date, time and time-taken"},
    {W3C "time-taken\n" DAY "0 /a 200 7\n", NULL, "durationUnit", "has no unit"},
    {"RUN\tShop\tshop\t1709287200000\t \t3.9.5\n", NULL, "", "no REQUEST rows"},
    {DAY "0 " GET " 200 7\n" DAY "1 stopped after 9\n", "durationUnit=ms&stamp=END", "skipBadRows",
     "Line 2 has no request"},
    {"ts=1709287200 path=/a status=200 spent=7\n", NULL, "durationColumn", "\"status\", \"spent\""},
    {"ts=1709287200 path=/a status=200 took=7ms\nts=1709287201 path=/a status=200 took=9ms\n"
     "ts=1709287202 path=/a status=500\n",
     NULL, "skipBadRows", "Line 3, field took"},
    {"start=2024-03-01T10:00:00 duration=60s\na,b\n1,2\n", NULL, "", "If it is a title"},
};

START_TEST(refuses_with_the_cause) {
    expect_refusal(BAD[_i]);
}

START_TEST(counts_what_a_proxy_got_no_answer_to) {
    Reading reading = expect_reading(ELB(0, "0.1 0.007 0.1") ELB(1, "-1 -1 -1"), NULL);
    expect_text(reading.source, "\"rows\":2,\"filteredRows\":0,\"skippedRows\":1");
    expect_text(reading.warnings, "1 requests got no answer");
    reading_free(&reading);
}

START_TEST(a_parent_that_failed_is_not_counted) {
    Reading reading = expect_reading("timeStamp,elapsed,label,success\n0,30,a,false\n"
                                     "0,10,a-0,true\n10,20,a-1,false\n",
                                     NULL);
    expect_text(reading.source, "\"filteredRows\":1,\"skippedRows\":0,\"failedRows\":1");
    reading_free(&reading);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("trace logs", &tests);
    tcase_add_loop_test(tests, reads_a_logs_variations, 0, COUNT_OF(GOOD));
    tcase_add_loop_test(tests, refuses_with_the_cause, 0, COUNT_OF(BAD));
    tcase_add_test(tests, counts_what_a_proxy_got_no_answer_to);
    tcase_add_test(tests, a_parent_that_failed_is_not_counted);
    return suite;
}
