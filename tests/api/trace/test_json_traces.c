// JSON lines, arrays and spans. Here ' stands for a double quote.
#include <stdlib.h>

#include "tests/api/trace/expect.h"

static char *with_quotes(const char *text) {
    char *copy = strdup(text);
    for (char *at = copy; (at = strchr(at, '\''));) {
        *at = '"';
    }
    return copy;
}

#define FIRST "{'start_ms':0,'duration_ms':7}"
#define SECOND "{'start_ms':250,'duration_ms':9}"
#define TASKS "0+7 250+9"
#define ZIPKIN(at, rest) "{'traceId':'1','id':'2','timestamp':" #at ",'duration':7000," rest "}"
#define OF(service) "'localEndpoint':{'serviceName':'" service "'}"
#define OTLP(kind)                                                                                 \
    "{'spanId':'1','kind':" kind ",'startTimeUnixNano':'0','endTimeUnixNano':7000000}"
#define RESOURCE(service)                                                                          \
    "'resource':{'attributes':[{'key':'service.name','value':{'stringValue':'" service "'}}]}"
#define JAEGER(process, kind, micros)                                                              \
    "{'spanID':'1','operationName':'a','references':[{'spanID':'0'}],'startTime':0,"               \
    "'duration':" #micros ",'processID':'" process "',"                                            \
    "'tags':[{'key':'span.kind','type':'string','value':'" kind "'}]}"
#define JAEGER_TRACE                                                                               \
    "{'data':[{'spans':[" JAEGER("p1", "server", 7000) "," JAEGER(                                 \
        "p1", "client", 5000) "," JAEGER("p2", "server",                                           \
                                         4000) "],'processes':{'p1':{'serviceName':'shop'},'p2':{" \
                                               "'serviceName':'stock'}}}]}"

static const GoodTrace GOOD[] = {
    {FIRST "\n" SECOND "\n", NULL, TASKS},
    {"\xef\xbb\xbf" FIRST "\r\n\r\n\xef\xbb\xbf" SECOND, NULL, TASKS},
    {"Exported by the shop\n[" FIRST ",\n" SECOND "]\n", NULL, TASKS},
    {FIRST SECOND, NULL, TASKS},
    {"[" FIRST "," SECOND "]", NULL, TASKS},
    {"[\n {\n  'start_ms': 0,\n  'duration_ms': 7\n },\n " SECOND "\n]\n", NULL, TASKS},
    {"Starting the shop\n" FIRST "\n" SECOND "\n", NULL, TASKS},
    {FIRST "\n{'x':[1,{'duration_ms':1}],'duration_ms':'9','start_ms':2.5e2}\n", NULL, TASKS},
    {"{'msg':'up'}\n" FIRST "\n{'start_ms':5,'msg':'a \\' }'}\n" SECOND, NULL, TASKS},
    {FIRST "\n{'start_ms':1,'dura\noops\n{'start_ms':1,\n" SECOND "\n{'s", "skipBadRows=true",
     TASKS},
    {"{'a':{'at':0,'b':{'ms':7}}}\n{'a.at':250,'a':{'b.ms':9}}\n",
     "startColumn=a.at&durationColumn=a.b.ms&timeUnit=ms&durationUnit=ms", TASKS},
    {FIRST "\n{'start_ms':1,'duration_ms':2,'u':'\\u00e9\\ud83d\\ude00\\/'}\n",
     "where=u:\u00e9\U0001f600/", "0+2"},
    {"{'logger':'http.log.access.log0','ts':1709287200,'duration':0.007,'request':{'uri':'/'}}\n"
     "{'logger':'http.log.error','ts':1709287200,'duration':0.007,'request':{'uri':'/'}}\n",
     NULL, "0+7"},
    {"{'start_time':'2024-03-01T10:00:00Z','duration':7,'response_flags':'-'}\n", NULL, "0+7"},
    {"{'metric':'grpc_req_duration','type':'Point','data':{'time':'2024-03-01T10:00:00Z','value':7}"
     "}",
     "where=metric:grpc_req_duration", "0+7"},

    // Spans.
    {"[[" ZIPKIN(0, OF("a")) "," ZIPKIN(1, "'parentId':'1'," OF("a")) "],[" ZIPKIN(
         250000, "'parentId':'1','kind':'SERVER'," OF("a")) "]]",
     NULL, "0+7 250+7"},
    {"[" ZIPKIN(0, OF("a")) "," ZIPKIN(5, OF("b")) "]", "where=service:b", "0+7"},
    {"{'batches':[{'scopeSpans':[{'spans':[" OTLP("'SPAN_KIND_SERVER'") "," OTLP(
         "3") "]}]," RESOURCE("a") "},{" RESOURCE("b") ",'scopeSpans':[{'spans':[" OTLP("2") "]}]}]"
                                                                                             "}",
     "where=service:a", "0+7"},
    {JAEGER_TRACE, "where=service:shop", "0+7"},
    {JAEGER_TRACE, "where=service:stock", "0+4"},
};

START_TEST(reads_records) {
    char *text = with_quotes(GOOD[_i].text);
    expect_tasks((GoodTrace){text, GOOD[_i].query, GOOD[_i].tasks});
    free(text);
}

#define EIGHT_DEEP "[[[[[[[["

static const BadTrace BAD[] = {
    {FIRST "\n{'start_ms':1,'dura\n" SECOND, NULL, "skipBadRows", "Line 2 is not valid JSON"},
    {"[" FIRST ",\n" SECOND, "skipBadRows=true", "", "Line 2 is not valid JSON: it is cut short"},
    {FIRST "\n{'start_ms':1,'duration_ms':null}\n", NULL, "skipBadRows",
     "Line 2, field duration_ms"},
    {FIRST "\n{'duration_ms':1}\n", NULL, "skipBadRows", "Line 2, field start_ms"},
    {"{'a':" EIGHT_DEEP EIGHT_DEEP EIGHT_DEEP EIGHT_DEEP EIGHT_DEEP EIGHT_DEEP EIGHT_DEEP
         EIGHT_DEEP,
     NULL, "skipBadRows", "64 deep"},
    {"{'start_ms':0,'a':{'b':1}}\n", NULL, "durationColumn", "\"a.b\""},
    {"{'run':{'rows':[" FIRST "]}}", NULL, "", "jq -c '.run.rows[]'"},
    {FIRST, "where=a:b", "where", "matches no task's \"a\""},
    {"{'log':'a','stream':'stdout','time':'2024-03-01T10:00:00Z'}\n", NULL, "", "Docker"},
    {"{'status':'success','data':{'resultType':'matrix'}}", NULL, "", "Prometheus query"},
    {"[{'workload':{'tasks':[" FIRST "]}}]", NULL, "", "is a question"},
    {"[" ZIPKIN(0, "'kind':'SERVR'," OF("a")) "]", NULL, "skipBadRows", "of the kind \"SERVR\""},
    {JAEGER_TRACE, NULL, "where",
     "2 services, which do not share a pool. Choose one. shop: where=service:shop"},
    {"[" ZIPKIN(0, "'kind':'CLIENT'," OF("a")) "]", NULL, "", "No span is of the kind SERVER"},
};

START_TEST(refuses_with_the_cause) {
    BadTrace trace = BAD[_i];
    char *text = with_quotes(trace.text);
    trace.text = text;
    expect_refusal(trace);
    free(text);
}

START_TEST(says_how_many_records_were_no_tasks) {
    char *text = with_quotes("{'msg':'up'}\n" FIRST "\n{'start_ms':1,'elapsed_ms':2}\n");
    Reading reading = expect_reading(text, NULL);
    expect_text(reading.source, "\"rows\":3,\"filteredRows\":2");
    expect_text(reading.warnings, "2 records have no \\\"duration_ms\\\"");
    reading_free(&reading);
    free(text);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("trace JSON", &tests);
    tcase_add_loop_test(tests, reads_records, 0, COUNT_OF(GOOD));
    tcase_add_loop_test(tests, refuses_with_the_cause, 0, COUNT_OF(BAD));
    tcase_add_test(tests, says_how_many_records_were_no_tasks);
    return suite;
}
