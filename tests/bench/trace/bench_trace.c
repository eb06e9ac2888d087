// Reads generated traces from memory, sorting included, beside libcsv merely splitting the same
// bytes. The last column is the time of a whole draft over that of reading; the target is at
// most 2. Speeds are the best of a few rounds, in CPU time. Each input is read at two sizes, one
// ten times the other. For gzip, sizes and speeds count the unpacked bytes.
#include <csv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <zlib.h>

#include "api/base/document.h"
#include "api/study/draft/question.h"
#include "api/trace/trace.h"
#include "core/base/rng.h"

enum { PIECE_BYTES = 64 * 1024, ROUNDS = 9, SMALL_TASKS = 200000, STAMP_SIZE = 32 };
enum { MEAN_GAP_MILLIS = 5, MAX_DURATION_MILLIS = 400 };

#define FIRST_MILLIS INT64_C(1700000000000)

typedef struct {
    const char *name;
    const char *header;
    void (*write_row)(Buffer *out, int64_t end_millis, int64_t duration_millis);
    bool is_log;
    bool shuffled;
    bool is_packed;
} Input;

typedef struct {
    Allocator allocator;
    size_t bytes;
    size_t peak_bytes;
} Meter;

static void *metered_resize(Allocator *self, void *block, size_t old_size, size_t new_size) {
    Meter *meter = (Meter *)self;
    meter->bytes += new_size - old_size;
    meter->peak_bytes = meter->bytes > meter->peak_bytes ? meter->bytes : meter->peak_bytes;
    Allocator system = allocator_system();
    return system.resize(&system, block, old_size, new_size);
}

static const char *stamp_of(int64_t millis, const char *format, char stamp[STAMP_SIZE]) {
    time_t seconds = millis / 1000;
    struct tm parts;
    strftime(stamp, STAMP_SIZE, format, gmtime_r(&seconds, &parts));
    return stamp;
}

static void write_jmeter(Buffer *out, int64_t end_millis, int64_t duration_millis) {
    buffer_printf(out,
                  "%" PRId64 ",%" PRId64 ",GET /orders,200,OK,Shoppers 1-17,text,true,,4102,121,50,"
                  "50,http://localhost:8080/orders,18,0,1\n",
                  end_millis - duration_millis, duration_millis);
}

static void write_iso(Buffer *out, int64_t end_millis, int64_t duration_millis) {
    char stamp[STAMP_SIZE];
    int64_t start_millis = end_millis - duration_millis;
    buffer_printf(out, "%s.%03" PRId64 "Z,%" PRId64 ".25,/orders\n",
                  stamp_of(start_millis, "%Y-%m-%dT%H:%M:%S", stamp), start_millis % 1000,
                  duration_millis);
}

static void write_pair(Buffer *out, int64_t end_millis, int64_t duration_millis) {
    buffer_printf(out, "%" PRId64 ",%" PRId64 "\n", end_millis - duration_millis, duration_millis);
}

static void write_log(Buffer *out, int64_t end_millis, int64_t duration_millis) {
    char stamp[STAMP_SIZE];
    buffer_printf(out,
                  "192.0.2.17 - - [%s +0000] \"GET /orders/4711 HTTP/1.1\" 200 4102 \"-\" "
                  "\"curl/8.5.0\" 0.%03" PRId64 "\n",
                  stamp_of(end_millis, "%d/%b/%Y:%H:%M:%S", stamp), duration_millis);
}

static void write_json(Buffer *out, int64_t end_millis, int64_t duration_millis) {
    buffer_printf(out,
                  "{\"level\":\"info\",\"ts\":%.3f,\"logger\":\"http.log.access\",\"request\":{"
                  "\"remote_ip\":\"192.0.2.17\",\"method\":\"GET\",\"uri\":\"/orders/4711\","
                  "\"headers\":{\"User-Agent\":[\"curl/8.5.0\"]}},\"duration\":0.%03" PRId64
                  ",\"size\":4102,\"status\":200}\n",
                  (double)end_millis / 1000, duration_millis);
}

static void write_short_json(Buffer *out, int64_t end_millis, int64_t duration_millis) {
    buffer_printf(out, "{\"start\":%" PRId64 ",\"duration_ms\":%" PRId64 "}\n",
                  end_millis - duration_millis, duration_millis);
}

static void write_span(Buffer *out, int64_t end_millis, int64_t duration_millis) {
    buffer_printf(
        out,
        "{\"traceId\":\"463ac35c9f6413ad\",\"id\":\"a2fb4a1d1a96d312\",\"kind\":\"SERVER\","
        "\"name\":\"get /orders\",\"timestamp\":%" PRId64 "000,\"duration\":%" PRId64
        ",\"localEndpoint\":{\"serviceName\":\"shop\"}}\n",
        end_millis - duration_millis, duration_millis * 1000);
}

static const Input INPUTS[] = {
    {.name = "JMeter",
     .header =
         "timeStamp,elapsed,label,responseCode,responseMessage,threadName,dataType,success,"
         "failureMessage,bytes,sentBytes,grpThreads,allThreads,URL,Latency,IdleTime,Connect\n",
     .write_row = write_jmeter},
    {.name = "ISO dates", .header = "start,duration_ms,path\n", .write_row = write_iso},
    {.name = "ISO, shuffled",
     .header = "start,duration_ms,path\n",
     .write_row = write_iso,
     .shuffled = true},
    {.name = "two numbers", .header = "start,duration_ms\n", .write_row = write_pair},
    {.name = "access log", .header = "", .write_row = write_log, .is_log = true},
    {.name = "JSON lines", .header = "", .write_row = write_json},
    {.name = "JSON, gzip", .header = "", .write_row = write_json, .is_packed = true},
    {.name = "short JSON", .header = "", .write_row = write_short_json},
    {.name = "spans", .header = "", .write_row = write_span},
};

// Tools write a row when its request ends, so starts are only nearly in order.
static void generate(const Input *input, size_t tasks, Buffer *out) {
    Rng draws = {1};
    buffer_add(out, input->header);
    for (size_t i = 0; i < tasks; i++) {
        uint64_t place = input->shuffled ? rng_bits(&draws) % tasks : i;
        input->write_row(out, FIRST_MILLIS + (int64_t)place * MEAN_GAP_MILLIS,
                         (int64_t)(rng_bits(&draws) % MAX_DURATION_MILLIS));
    }
}

static void pack(const Buffer *text, Buffer *out) {
    enum { GZIP_WINDOW_BITS = 15 + 16, MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = (Bytef *)text->bytes, .avail_in = (uInt)text->length};
    int status = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                              Z_DEFAULT_STRATEGY);
    while (status == Z_OK) {
        char piece[PIECE_BYTES];
        stream.next_out = (Bytef *)piece;
        stream.avail_out = sizeof piece;
        status = deflate(&stream, Z_FINISH);
        buffer_add_bytes(out, piece, sizeof piece - stream.avail_out);
    }
    deflateEnd(&stream);
}

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void count_cell(void *cell, size_t length, void *count) {
    (void)cell;
    (void)length;
    ++*(size_t *)count;
}

static double time_libcsv(const Input *input, const Buffer *text) {
    double start = cpu_seconds();
    struct csv_parser parser;
    size_t cells = 0;
    csv_init(&parser, 0);
    csv_set_delim(&parser, input->is_log ? ' ' : ',');
    csv_parse(&parser, text->bytes, text->length, count_cell, NULL, &cells);
    csv_free(&parser);
    return cpu_seconds() - start;
}

static double time_reader(const Input *input, const Buffer *text, size_t tasks, Meter *meter) {
    static const Parameter LOG_OPTIONS[] = {{"durationUnit", "s"}, {"stamp", "END"}};
    double start = cpu_seconds();
    Problem problem = {.detail = "Some tasks were lost."};
    TraceReader *reader = trace_open(LOG_OPTIONS, input->is_log ? COUNT_OF(LOG_OPTIONS) : 0, 1,
                                     &meter->allocator, &problem);
    bool ok = reader;
    for (size_t at = 0; ok && at < text->length; at += PIECE_BYTES) {
        size_t rest = text->length - at;
        ok =
            trace_feed(reader, text->bytes + at, rest < PIECE_BYTES ? rest : PIECE_BYTES, &problem);
    }
    Recording recording;
    if (!ok || !trace_finish(reader, &recording, &problem) || recording.count != tasks) {
        fprintf(stderr, "%s: %s\n", input->name, problem.detail);
        exit(EXIT_FAILURE);
    }
    trace_close(reader);
    return cpu_seconds() - start;
}

// With connections and cores, so that the queueing is taken out too.
static double time_draft(const Input *input, const Buffer *text, Allocator *allocator) {
    static const Parameter OPTIONS[] = {{"connections", "30"}, {"connectionShare", "0.6"},
                                        {"cores", "8"},        {"cpuShare", "0.1"},
                                        {"durationUnit", "s"}, {"stamp", "END"}};
    double start = cpu_seconds();
    Problem problem = {0};
    Parameters parameters = {OPTIONS, COUNT_OF(OPTIONS) - (input->is_log ? 0 : 2)};
    Question *question = question_open(&QUESTION_DRAFT, parameters, ANSWER_JSON, allocator);
    bool ok = true;
    for (size_t at = 0; ok && at < text->length; at += PIECE_BYTES) {
        size_t rest = text->length - at;
        ok = question_add_input(question, text->bytes + at, rest < PIECE_BYTES ? rest : PIECE_BYTES,
                                &problem) &&
             (!question_has_piece(question) || question_read_piece(question, &problem));
    }
    if (!ok || !question_read_end(question, &problem)) {
        fprintf(stderr, "%s: %s\n", input->name, problem.detail);
        exit(EXIT_FAILURE);
    }
    Buffer answer = {.allocator = allocator};
    question_write_answer(question, &answer);
    buffer_free(&answer);
    question_close(question);
    return cpu_seconds() - start;
}

static void measure(const Input *input, size_t tasks) {
    Allocator system = allocator_system();
    Buffer text = {.allocator = &system};
    Buffer packed = {.allocator = &system};
    generate(input, tasks, &text);
    if (input->is_packed) {
        pack(&text, &packed);
    }
    const Buffer *sent = input->is_packed ? &packed : &text;
    Meter meter = {.allocator = {metered_resize}};
    double reader_seconds = INFINITY;
    double libcsv_seconds = INFINITY;
    double draft_seconds = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        reader_seconds = fmin(reader_seconds, time_reader(input, sent, tasks, &meter));
        libcsv_seconds = fmin(libcsv_seconds, time_libcsv(input, &text));
        draft_seconds = fmin(draft_seconds, time_draft(input, sent, &system));
    }
    double megabytes = (double)text.length / 1e6;
    printf("%-14s %9zu %7.1f %12.0f %12.0f %6.2f %11.1f %12.2f\n", input->name, tasks, megabytes,
           megabytes / reader_seconds, megabytes / libcsv_seconds, libcsv_seconds / reader_seconds,
           (double)meter.peak_bytes / (double)tasks, draft_seconds / reader_seconds);
    buffer_free(&text);
    buffer_free(&packed);
}

int main(void) {
    document_init_library();
    printf("%-14s %9s %7s %12s %12s %6s %11s %12s\n", "trace", "tasks", "MB", "reader MB/s",
           "libcsv MB/s", "ratio", "bytes/task", "draft/read");
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++) {
        measure(&INPUTS[i], SMALL_TASKS);
        measure(&INPUTS[i], 10 * SMALL_TASKS);
    }
    return EXIT_SUCCESS;
}
