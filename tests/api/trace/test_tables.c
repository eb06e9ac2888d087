// Tables as people save them, and how their columns are chosen.
#include <stdio.h>

#include "api/trace/tokenizers/cells.h"
#include "tests/api/trace/expect.h"

#define BOM "\xef\xbb\xbf"
#define CLEAN "start_ms,duration_ms\n0,12.5\n250,3\n"
#define TASKS "0+12.5 250+3"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the literals are joined on purpose
static const char *const SAME_AS_CLEAN[] = {
    CLEAN,
    "start_ms;duration_ms\n0;12.5\n250;3\n",
    "start_ms;duration_ms\n0;12,5\n250;3\n",
    "start_ms\tduration_ms\n0\t12.5\n250\t3\n",
    "start_ms\tnote\tduration_ms\n0\t\t12.5\n250\ta, b; c\t3\n",
    "start_ms|duration_ms\n0|12.5\n250|3\n",
    "start_ms  duration_ms\n0   12.5\n250 3\n",
    "Start and duration\n" CLEAN,
    "start=2024-03-01T10:00:00 duration=60s users=5\n" CLEAN,
    "start_ms,duration_ms\r\n0,12.5\r\n250,3\r\n",
    "start_ms,duration_ms\r0,12.5\r250,3\r",
    "start_ms,duration_ms\r\n0,12.5\r250,3",
    BOM CLEAN,
    BOM "\"start_ms\",\"duration_ms\"\n\"0\",\" 12.5 \"\n\"250\",\"3\"\n",
    "\n \nstart_ms,duration_ms\n\n0,12.5\n  \n,\n250,3\n,,\n\n",
    " START_MS , Duration_Ms \n 0 , 12.5 \n 250 , 3 \n",
    "start_ms,duration_ms,\n0,12.5,\n250,3,\n",
    "start_ms,duration_ms\n0,12.5,\n250,3,,\n",
    "duration_ms,start_ms\n3,250\n12.5,0\n",
    "start_ms,duration_ms\n0e0,1.25E+01\n2.5e2,3.0\n",
    "Load test, March; \"final\n\nStart time,10:00\n" CLEAN,
    "Exported [2024-03-01 10:00:00] by the shop\n" CLEAN,
    "sep=;\nstart_ms;duration_ms\n0;12.5\n250;3\n",
    "start_ms,duration_ms\n0,12.5\n" BOM "\"Start_ms\",duration_ms\n250,3\n",
    "start_ms,duration_ms\n0,12.5\nid,duration_ms,start_ms\n7,3,250\n",
    "note,start_ms,duration_ms\n\"a,\"\"b\"\"\r\n\n1,2\",0,12.5\n5\" disk,250,3\n",
    "start_ms,duration_ms,status,note\n0,12.5,200\n250,3,200,last\n",
    "name,start_ms,duration_ms\nsum,0,12.5\ntotal,250,3\n",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

START_TEST(reads_as_the_clean_file_does) {
    expect_tasks((GoodTrace){SAME_AS_CLEAN[_i], NULL, TASKS});
}

// Each has 1 in its first column and 2 in its second.
static const struct {
    const char *header;
    const char *tasks;
} HEADERS[] = {
    {"arrival_s,Latency (s)", "0+2000 1000+2000"},
    {"Submit Time [ms],elapsedMillis", "0+2 1+2"},
    {"created_at_us,DURATIONMS", "0+2 0.001+2"},
    {"timestampMs,response_ms", "0+2 1+2"},
    {"time (sec),Response Time (\u00b5s)", "0+0.002 1000+0.002"},
    {"task_start_ms,duration_in_minutes", "0+120000 1+120000"},
    {"start_ms,Duration (min)", "0+120000 1+120000"},
    {"finished_ms,total_time_s", "0+2000 1+2000"},
    {"atMillis,durationMillis", "0+2 1+2"},
    {"start_ms,elapsedMilliSecs", "0+2 1+2"},
    {"start_ms,duration_milli_sec", "0+2 1+2"},
    {"start_milli_seconds,duration_micro_seconds", "0+0.002 1+0.002"},
    {"start_ms,duration_u_sec", "0+0.002 1+0.002"},
    {"start_ms,duration_in_sec", "0+2000 1+2000"},
    {"started_ms,ended_ms", "0+1 1+0.001"},
};

START_TEST(knows_columns_by_name) {
    char text[100];
    snprintf(text, sizeof text, "%s\n1,2\n2,2\n", HEADERS[_i].header);
    expect_tasks((GoodTrace){text, NULL, HEADERS[_i].tasks});
}

static const GoodTrace CHOICES[] = {
    {"date,end_ms,duration_ms\nMonday,9,2\n", NULL, "0+2"},
    {"Date,duration_ms\n2024-03-01 10:00,2\n", NULL, "0+2"},
    {"end_ms,duration_ms\n100,100\n50,20\n", NULL, "0+100 30+20"},
    {"start_ms,end_ms,duration\n0,40,7\n5,15,7\n", NULL, "0+40 5+10"},
    {"start_ms,end_ms,duration,latency\n0,40,7,8\n", NULL, "0+40"},
    {"start_ms,end_ms,duration_ms\n0,40,7\n", NULL, "0+7"},
    {"start_ms,end_ms,duration\n0,40,7ms\n", NULL, "0+7"},
    {"start_ms,end_ms,duration\n0,40,7\n", "durationUnit=us", "0+0.007"},
    {"start_ms,end_ms,duration_ms\n0,40,7\n", "endColumn=end_ms", "0+40"},
    {"submit_ms,start_ms,duration_ms\n0,9,1\n5,10,1\n", "startColumn=SUBMIT_MS", "0+1 5+1"},
    {"a,b\n1,2\n3,4\n", "startColumn=b&durationColumn=1&timeUnit=ms&durationUnit=s",
     "0+1000 2+3000"},
    {"x,1,2\ny,3,4\n", "startColumn=2&durationColumn=3&timeUnit=ms&durationUnit=ms", "0+2 2+4"},
    {"1,5;2,5\n3;4\n", "startColumn=1&endColumn=2&timeUnit=ms", "0+1 1.5+1"},
    {"1,2,a;b\n3,4,c\n", "startColumn=1&endColumn=2&timeUnit=ms", "0+1 2+1"},
    {CLEAN, "timeUnit=s&durationUnit=us", "0+0.013 250000+0.003"},
    {"time_ms,duration_ms\n100,100\n50,20\n", "stamp=END", "0+100 30+20"},
    {"time_ms,duration_ms\n100,100\n50,20\n", "endColumn=time_ms", "0+100 30+20"},
    {"start_ms,duration_ms,url\n0,1,a:b\n5,x,c\n7,3,a:b\n", "where=URL:a:b", "0+1 7+3"},
    {"start_ms,duration_ms\n0,1\n5,n/a\n6\n7,1,1\n9,3\n10,\"4", "skipBadRows=true", "0+1 9+3"},
    {"start_ms,duration_ms,url\n0,1,/a/1?b\n5,2,/b\n7,3,http://c/a/2\n", "where=endpoint:/a/{id}",
     "0+1 7+3"},
    {"start_ms,duration_ms,endpoint\n0,1,/a/1\n7,3,/a/2\n", "where=endpoint:/a/2", "0+3"},
    {"start_ms,duration_ms,endpoint\n0,1,/a/1\n7,3,/a/2\n", "where=endpoint:/a/{id}", "0+1 7+3"},
    {"start_ms,duration_ms\n5,3\n5,1\n0,9\n5,2\n", NULL, "0+9 5+3 5+1 5+2"},
};

START_TEST(chooses_columns_and_rows) {
    expect_tasks(CHOICES[_i]);
}

static const BadTrace REFUSALS[] = {
    {"", NULL, "", "is empty"},
    {BOM " \n\n", NULL, "", "is empty"},
    {"start_ms,duration_ms\n", NULL, "", "no rows below it"},
    {"start_ms,duration_ms0,12.5250,3", NULL, "", "--data-binary"},
    {"0,12.5250,3", "startColumn=1&durationColumn=2&timeUnit=s&durationUnit=s", "",
     "--data-binary"},
    {"\x1f\x8b\x08\x08", NULL, "", "gzip"},
    {"PK\x03\x04\x14\n", NULL, "", "xlsx"},
    {"\xff\xfes", NULL, "", "UTF-16"},
    {"<?xml version=\"1.0\"?>\n<testResults>\n", NULL, "", "output_format=csv"},

    {"--x\r\nContent-Disposition: form-data; name=\"f\"\r\n\r\n" CLEAN, NULL, "", "as a form"},
    {"Title\na,b\n1,2\n", NULL, "startColumn",
     "Line 2 names no column for a task's start or end; it has \"a\", \"b\""},
    {"start_ms,durations\n1,2\n", NULL, "durationColumn", "no column for a task's duration"},
    {"start_ms,latency_min,latency_max\n1,2,3\n", NULL, "durationColumn", "\"latency_min\""},
    {"submit_ms,start_ms,duration_ms\n0,1,1\n", NULL, "startColumn",
     "Line 1: column 1 (submit_ms) and column 2 (start_ms)"},
    {"start_ms,duration_ms,latency_ms\n0,1,1\n", NULL, "durationColumn", "column 3 (latency_ms)"},
    {CLEAN, "durationColumn=took", "durationColumn", "\"took\", but line 1 has only \"start_ms\""},
    {CLEAN, "startColumn=3", "startColumn", "has only"},
    {CLEAN, "startColumn=1&durationColumn=1", "durationColumn", "the same column"},
    {CLEAN, "startColumn= ", "startColumn", "position from 1"},
    {CLEAN, "durationUnit=days", "durationUnit", "ns, us, ms, s"},
    {CLEAN, "startColumn=1&stamp=END", "stamp", "cannot go with"},
    {"start_ms,end_ms\n0,1\n", "stamp=END", "stamp", "starts and ends"},
    {CLEAN, "where=label", "where", "column:value"},
    {CLEAN, "where=label:a", "where", "\"label\""},
    {CLEAN, "where=start_ms:7", "where", "matches no task"},
    {CLEAN "\r\n9,12,5\n", NULL, "skipBadRows", "Line 5 ends at column 3"},
    {"start_ms,duration_ms,label\n0,120,a\n9,12", NULL, "skipBadRows", "Line 3 ends at column 2"},
    {"start_ms,duration_ms,a\n0,1,\"b\nc\"\n1,x,d\n", NULL, "skipBadRows", "Line 4, column 2"},
    {"start_ms,duration_ms,a\n0,1,\"b\n1,1,c\n2,1,\"d\"\n", "skipBadRows=true", "",
     "Line 2 opens a quote"},
    {"start_ms,duration_ms,a\n0,1,\"b\n1,1,c\n", "skipBadRows=true", "", "Line 2 opens a quote"},
    {"0,1\n" CLEAN, NULL, "", "Line 2 is the header, but tasks come before it"},
    {CLEAN "start_ms,duration_s\n9,1\n", "skipBadRows=true", "", "Line 4 is another header"},
    {"name,start_ms,duration_ms\na,1,2\nb,3,4\nTotal,4,6\n", NULL, "skipBadRows", "is the total"},
    {"start_ms,duration_ms\n0,x\n1,y\n", "skipBadRows=true", "skipBadRows",
     "No row could be read. Line 2"},
};

START_TEST(refuses_with_the_cause) {
    expect_refusal(REFUSALS[_i]);
}

START_TEST(names_utf16_without_a_mark) {
    Reading reading = read_trace_input((TraceInput){.bytes = "s\0t\0a\0\n\0", .length = 8});
    expect_text(reading.problem.detail, "UTF-16");
}

START_TEST(says_how_the_table_was_read) {
    Reading reading = expect_reading("Kind,Ended (s),Latency_us,status\na,1.5,7,200\nb,2,7,500\n"
                                     "a,3,?,500\na,4,7,FAILED\na,5,7,0\n",
                                     "where=kind:a&skipBadRows=true");
    ck_assert_str_eq(
        reading.source,
        "\"source\":{\"format\":\"TABLE\",\"startColumn\":null,\"endColumn\":\"Ended (s)\","
        "\"durationColumn\":\"Latency_us\",\"timeUnit\":\"s\",\"durationUnit\":\"us\","
        "\"rows\":5,\"filteredRows\":1,\"skippedRows\":1,\"failedRows\":1}");
    expect_text(reading.warnings, "\"FAILED_ROWS\",\"detail\":\"1 of 3 tasks");
    expect_text(reading.warnings, "DURATIONS_INCLUDE_WAIT");
    reading_free(&reading);
}

START_TEST(a_plain_table_has_no_warnings) {
    Reading reading = expect_reading(CLEAN, NULL);
    ck_assert_str_eq(reading.warnings, "");
    reading_free(&reading);
}

enum { JOINED_SIZE = 64 };

// The cells of the text and of a last cell, each followed by a slash.
static void join_cells(const char *text, char delimiter, const char *last, char *joined) {
    static Row row;
    Allocator system = allocator_system();
    CellTokenizer tokenizer;
    cells_init(&tokenizer, &row, &system);
    char line[JOINED_SIZE];
    snprintf(line, sizeof line, "%s%c%s", text, delimiter, last);
    ck_assert(cells_split_alone(&tokenizer, slice_of(line), 1, delimiter));
    for (size_t i = 0; i < row.width; i++) {
        joined += sprintf(joined, "%.*s/", (int)row_cell(&row, i).length, row_cell(&row, i).text);
    }
    cells_free(&tokenizer);
}

// Only a line with a quote goes to libcsv. This tries every text of six of these bytes.
START_TEST(a_quote_changes_no_other_cell) {
    char delimiter = ",\t"[_i];
    for (unsigned choices = 0; choices < 1U << 12; choices++) {
        char text[7] = {0}, plain[JOINED_SIZE] = {0}, quoted[JOINED_SIZE] = {0};
        for (unsigned i = 0; i < 6; i++) {
            text[i] = "a ,\t"[choices >> 2 * i & 3];
        }
        join_cells(text, delimiter, "z", plain);
        join_cells(text, delimiter, "\"z\"", quoted);
        ck_assert_str_eq(plain, quoted);
    }
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("trace tables", &tests);
    tcase_add_loop_test(tests, reads_as_the_clean_file_does, 0, COUNT_OF(SAME_AS_CLEAN));
    tcase_add_loop_test(tests, knows_columns_by_name, 0, COUNT_OF(HEADERS));
    tcase_add_loop_test(tests, chooses_columns_and_rows, 0, COUNT_OF(CHOICES));
    tcase_add_loop_test(tests, refuses_with_the_cause, 0, COUNT_OF(REFUSALS));
    tcase_add_loop_test(tests, a_quote_changes_no_other_cell, 0, 2);
    tcase_add_test(tests, names_utf16_without_a_mark);
    tcase_add_test(tests, says_how_the_table_was_read);
    tcase_add_test(tests, a_plain_table_has_no_warnings);
    return suite;
}
