// Times and durations in all their spellings.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "api/trace/values/date.h"
#include "tests/api/trace/expect.h"

enum { TEXT_SIZE = 200 };

// Each is 1.25 seconds after 2024-03-01 10:00 UTC.
static const char *const SAME_INSTANT[] = {
    "1709287201.25",
    "1709287201250",
    "1709287201250000",
    "1709287201249999600",
    "1.70928720125E+12",
    "2024-03-01T10:00:01.25Z",
    "2024-03-01 10:00:01,250",
    "2024/3/1 10:00:01.250 AM",
    "2024.03.01 10:00:01.250000400 UTC",
    "2024-03-01T15:30:01.250+05:30",
    "2024-02-29T23:00:01.250-1100",
    "2024-03-01 11:00:01.25+01",
    "2024-03-01 11:00:01.25 +0100 CET",
    "2024-03-01T11:00:01.25+01:00[Europe/Paris]",
    "2024-03-01 12:00:01.25 am -10:00",
    "01/Mar/2024:05:00:01.250 -0500",
    "1 Mar 2024 10:00:01.250",
    "01-MAR-2024 10:00:01.25",
    "March 1, 2024 at 10:00:01.25 AM",
    "Mar 1, 2024 @ 10:00:01.250",
    "Fri, 01 Mar 2024 10:00:01.25 GMT",
    "Fri Mar  1 10:00:01.25 2024",
    "Fri Mar 01 10:00:01.25 UTC 2024",
    "1,709,287,201,250",
};

START_TEST(reads_a_time_in_any_zone) {
    setenv("TZ", "EST5EDT", 1);
    tzset();
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "start;duration_ms\n2024-03-01 10:00;1\n%s;2\n", SAME_INSTANT[_i]);
    expect_tasks((GoodTrace){text, NULL, "0+1 1250+2"});
}

START_TEST(dates_agree_with_the_c_library) {
    uint64_t state = test_seed();
    for (int i = 0; i < 5000; i++) {
        time_t seconds = random_between(&state, -3000000000, 8000000000);
        struct tm parts;
        char text[TEXT_SIZE];
        strftime(text, sizeof text, i % 2 ? "%FT%TZ" : "%d/%b/%Y:%T +0000",
                 gmtime_r(&seconds, &parts));
        int64_t micros;
        if (!date_parse(slice_of(text), &micros) || micros != seconds * 1000000) {
            ck_abort_msg("%s was misread", text);
        }
    }
}

static const struct {
    const char *cell;
    const char *tasks;
} DURATIONS[] = {
    {"219ms", "0+219"},
    {"1m 23s", "0+83000"},
    {"1h2m3.5s", "0+3723500"},
    {"1.5 Seconds", "0+1500"},
    {"250\u00b5s", "0+0.25"},
    {"1499ns", "0+0.001"},
    {"1500ns", "0+0.002"},
    {"PT1M0.5S", "0+60500"},
    {"0:01:23.456", "0+83456"},
    {"0", "0+0.001"},
    {"0,5 s", "0+500"},
    {"720h", "0+2592000000"},
    {"0 days 00:00:01.500000", "0+1500"},
    {"1 day, 0:00:01", "0+86401000"},
    {"2 days", "0+172800000"},
    {"1e-999s", "0+0.001"},
    {"0.0000000000000000000001e22s", "0+1000"},
};

START_TEST(reads_a_duration_with_its_unit) {
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "start_ms;duration\n1;%s\n", DURATIONS[_i].cell);
    expect_tasks((GoodTrace){text, NULL, DURATIONS[_i].tasks});
}

#define DATED "start,duration_ms\n"
#define TIMED "start_ms;duration_ms\n"

static const GoodTrace SETTLED[] = {
    {DATED "01/02/2024 10:00:00,1\n02/02/2024 10:00:00.5,2\n", "timeFormat=%d/%m/%Y %H:%M:%S",
     "0+1 86400500+2"},
    {DATED "01/02/24 11:59:59.5 AM,1\n01/02/24 12:00:00.25 PM,2\n",
     "timeFormat=%m/%d/%y %I:%M:%S.%f %p", "0+1 750+2"},
    {DATED "Mar 1 10:00:00 +0100,1\nMar 1 09:00:01 +0000,2\n", "timeFormat=%b %d %T %z",
     "0+1 1000+2"},
    {DATED "10:00:00.1,1\n10:00:00.3,2\n", "timeFormat=%T", "0+1 200+2"},
    {DATED "060 23:00:00,1\n061 23:00:01,2\n", "timeFormat=%j %T", "0+1 86401000+2"},
    {DATED "2023-365 23:00:00,1\n2024-001 23:00:01,2\n", "timeFormat=%Y-%j %T", "0+1 86401000+2"},
    {DATED "Mon 10:00:00,1\nTue 10:00:01,2\n", "timeFormat=%a %T", "0+1 86401000+2"},
    {DATED "Sat 23:00:00,1\nSun 23:00:01,2\n", "timeFormat=%a %T", "0+1 86401000+2"},
    {DATED "2024 09 Fri 10:00:00,1\n2024 10 Fri 10:00:00,2\n", "timeFormat=%Y %W %a %T",
     "0+1 604800000+2"},
    {DATED "12.03.2024 23:59:59,1\n13.03.2024 00:00:01,2\n", NULL, "0+1 2000+2"},
    {DATED "3/11/2024 11:59:59 PM,1\n3/12/2024 11:59:59 PM,2\n3/13/2024 12:00:01 AM,3\n", NULL,
     "0+1 86400000+2 86402000+3"},
    {DATED "03/13/2024 10:00,1\n03/12/2024 10:00,2\n", NULL, "0+2 86400000+1"},
    {DATED "03/03/2024 10:00,1\n03/03/2024 10:01,2\n", NULL, "0+1 60000+2"},
    {"start,end\n03/11/2024 23:59:59,03/12/2024 00:00:01\n03/12/2024 23:59:59,03/13/2024 "
     "00:00:02\n",
     NULL, "0+2000 86400000+3000"},
    {TIMED "0;1,234.5\n1;2,000\n2;7.5\n", NULL, "0+1234.5 1+2000 2+7.5"},
    {TIMED "0;1.234,5\n1;1.234.567\n", NULL, "0+1234.5 1+1234567"},
    {TIMED "0;1 234\n1;1'234.5\n2;1\u202f234,5 ms\n", NULL, "0+1234 1+1234.5 2+1234.5"},
    {DATED "1s,1\n1500ms,2\n", NULL, "0+1 500+2"},
    {TIMED "-5;1\n+5;2\n", NULL, "0+1 10+2"},
    {TIMED "0;1,234\n1;0,5\n", NULL, "0+1.234 1+0.5"},
    {TIMED "0;1.234\n1;0.5\n2;7\n", NULL, "0+1.234 1+0.5 2+7"},
    {TIMED "0;1.234\n1;2.000\n", NULL, "0+1.234 1+2"},
    {"start_ms,duration_ms\n0,1.234\n1,7\n", NULL, "0+1.234 1+7"},
    {DATED "1709287200001,1\n0,5\n1709287200003,2\n", "skipBadRows=true", "0+1 2+2"},
    {DATED "1.7E+12,1\n1.700000000001E+12,2\n", NULL, "0+1 1+2"},
};

START_TEST(reads_what_options_or_other_rows_settle) {
    expect_tasks(SETTLED[_i]);
}

#define SKIP "skipBadRows=true"

static const BadTrace REFUSALS[] = {
    {DATED "5,1\n", SKIP, "timeUnit", "Line 2, column 1 (start): \"5\" has no unit"},
    {DATED "20240301100000,1\n", NULL, "timeUnit", "no Unix time"},
    {"start_ms,duration\n0,0\n1,5\n", SKIP, "durationUnit", "Line 3, column 2 (duration): \"5\""},
    {DATED "01/02/2024 10:00,1\n", SKIP, "timeFormat", "its day or its month first"},
    {DATED "20240301T100000Z,1\n", NULL, "timeFormat", "pass timeFormat"},
    {DATED "10:00:01,1\n", NULL, "timeFormat", "pass timeFormat"},
    {DATED "2024-03-01 10:00:00 EST,1\n", NULL, "timeFormat", "is not a date and time"},
    {DATED "2024-03-01,1\n", NULL, "skipBadRows", "neither a number nor a date and time"},
    {DATED "2023-02-28 10:00,1\n2023-02-29 10:00,1\n", NULL, "skipBadRows", "Line 3, column 1"},
    {DATED "2023-02-28 10:00,1\n2023-02-28 24:00,1\n", NULL, "skipBadRows", "Line 3, column 1"},
    {DATED "31/02/2024 10:00,1\n", "timeFormat=%d/%m/%Y %H:%M", "timeFormat",
     "the given timeFormat"},
    {DATED "1,1\n", "timeFormat=dd/MM/yyyy", "timeFormat", "strptime"},
    {DATED "1,1\n", "timeFormat=%s", "timeFormat", "cannot hold"},
    {DATED "1,1\n", "timeFormat=%T%", "timeFormat", "cannot hold"},
    {DATED "1,1\n", "timeFormat=%F %I:%M", "timeFormat", "12-hour clock without %p"},
    {DATED "1,1\n", "timeFormat=%T %Z", "timeFormat", "cannot hold"},
    {DATED "0001-01-01T00:00:00Z,1\n", NULL, "skipBadRows", "285 years"},
    {DATED "1709287200000,1\n0,1\n", NULL, "skipBadRows", "ten years"},
    {TIMED "0;1\n1709287200000;1\n1709287200001;1\n", SKIP, "skipBadRows", "ten years"},
    {TIMED "99999999999999999999999;1\n", NULL, "skipBadRows", "285 years"},
    {DATED "1.70929E+12,1\n1.70929E+12,2\n", NULL, "", "rounded to six digits"},
    {TIMED "1.70929E+12;1\n1.7093E+12;2\n", NULL, "", "rounded to six digits"},
    {TIMED "0;\n", NULL, "skipBadRows", "is empty"},
    {TIMED "0;NaN\n", NULL, "skipBadRows", "\"NaN\" is not a duration"},
    {TIMED "0;0x10\n", NULL, "skipBadRows", "is not a duration"},
    {TIMED "0;1:23\n", NULL, "skipBadRows", "is not a duration"},
    {TIMED "0;-1 days +23:59:59\n", NULL, "skipBadRows", "is not a duration"},
    {TIMED "0;1 day ago\n", NULL, "skipBadRows", "is not a duration"},
    {DATED "2024-03-01 10:00:00.5e1,1\n", NULL, "timeFormat", "is not a date and time"},
    {TIMED "0;1s 2m\n", NULL, "skipBadRows", "is not a duration"},
    {TIMED "0;5 ticks\n", NULL, "skipBadRows", "is not a duration"},
    {TIMED "0;-1\n", NULL, "skipBadRows", "end before it starts"},
    {"start_ms,end_ms\n5,4\n", NULL, "skipBadRows",
     "column 2 (end_ms): \"4\" makes the task end before"},
    {TIMED "0;2592000000.001\n", NULL, "skipBadRows", "30 days"},
    {TIMED "0;1e999\n", NULL, "skipBadRows", "30 days"},
    {TIMED "0;1,234,5\n", SKIP, "", "thousands separators"},
    {TIMED "0;1,234.5\n1;2,5\n", SKIP, "",
     "Line 2, column 2 (duration_ms): the comma separates thousands, but"},
    {TIMED "0;1,234\n1;1,234.5\n", SKIP, "", "only a later row shows which"},
    {"start_ms,duration_ms\n0,1.234\n1,1.234.567\n", SKIP, "", "only a later row shows which"},
    {DATED "01/02/2024 10:00,1\n02/02/2024 10:00,1\n", NULL, "timeFormat", "Line 2, column 1"},
    {DATED "13/02/24 10:00,1\n", NULL, "timeFormat", "its day or its month first"},
    {DATED "13/02/2024 10:00,1\n02/14/2024 10:00,1\n", NULL, "skipBadRows", "Line 3, column 1"},
    {DATED "03/12/2024 00:30 +0100,1\n03/13/2024 10:00 +0100,1\n", NULL, "timeFormat",
     "month first"},
    {"start,end\n01/02/2024 23:59,01/03/2024 23:59:30\n", SKIP, "timeFormat", "month first"},
    {DATED "1,1\n", "timeFormat=%G-%V-%u %T", "timeFormat", "week's number"},
    {DATED "1,1\n", "timeFormat=%Y %W %T", "timeFormat", "week's number"},
    {TIMED "0;7\n1;1,234\n", NULL, "", "Line 3, column 2 (duration_ms): the comma in \"1,234\""},
    {TIMED "0;7\n1;1.234\n", NULL, "", "the point in \"1.234\""},
    {"start_ms\tduration_ms\n0\t1.234\n1\t2,5\n", NULL, "", "the point in \"1.234\""},
};

START_TEST(never_guesses) {
    expect_refusal(REFUSALS[_i]);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("trace cells", &tests);
    tcase_add_loop_test(tests, reads_a_time_in_any_zone, 0, COUNT_OF(SAME_INSTANT));
    tcase_add_test(tests, dates_agree_with_the_c_library);
    tcase_add_loop_test(tests, reads_a_duration_with_its_unit, 0, COUNT_OF(DURATIONS));
    tcase_add_loop_test(tests, reads_what_options_or_other_rows_settle, 0, COUNT_OF(SETTLED));
    tcase_add_loop_test(tests, never_guesses, 0, COUNT_OF(REFUSALS));
    return suite;
}
