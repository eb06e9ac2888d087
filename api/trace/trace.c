#include "api/trace/trace.h"

#include <assert.h>
#include <stdio.h>

#include "api/base/json_writer.h"
#include "api/trace/gzip.h"
#include "api/trace/text_reader.h"
#include "api/trace/warnings.h"

enum { HEAD_BYTES = 1024 };

typedef enum { CONTENT_UNKNOWN, CONTENT_TEXT, CONTENT_JSON } Content;

// Bytes pass through these members in order.
struct TraceReader {
    TraceOptions options;
    Gzip *gzip; // NULL if the input is not packed
    Content content;
    char head[HEAD_BYTES]; // the first bytes, until they show the content
    size_t head_length;
    TextReader text;
    JsonReader json;
    Record record;
    RowParser parser;
    Normalization normalization;
    Saturation saturation;
};

static inline bool is_finished(const TraceReader *reader) {
    return reader->normalization.count > 0;
}

TraceReader *trace_open(const Parameter *options, size_t option_count, uint64_t seed,
                        Allocator *allocator, Problem *problem) {
    TraceReader *reader = allocator_alloc(allocator, sizeof *reader);
    if (!reader) {
        problem_out_of_memory(problem);
        return NULL;
    }
    reader->parser.allocator = allocator;
    reader->parser.options = &reader->options;
    text_reader_init(&reader->text, &reader->parser, &reader->json, &reader->record);
    json_reader_init(&reader->json, &reader->parser, &reader->record);
    reader->normalization.seed = seed;
    if (!trace_options_read(&reader->options, options, option_count, problem)) {
        trace_close(reader);
        return NULL;
    }
    return reader;
}

// JSON is an object, perhaps in arrays. A log may begin with [ too.
static Content content_of(Slice head) {
    if (head.length == 1 && head.text[0] == '\x1f') { // it may be gzip
        return CONTENT_UNKNOWN;
    }
    for (size_t i = 0; i < head.length; i++) {
        if (head.text[i] == '\0' || !strchr(" \t\r\n[" BYTE_ORDER_MARK, head.text[i])) {
            return head.text[i] == '{' ? CONTENT_JSON : CONTENT_TEXT;
        }
    }
    return head.length < HEAD_BYTES ? CONTENT_UNKNOWN : CONTENT_TEXT;
}

static bool feed_content(TraceReader *reader, Slice piece, Problem *problem) {
    if (piece.length == 0) {
        return true;
    }
    return reader->content == CONTENT_JSON ? json_reader_feed(&reader->json, piece, problem)
                                           : text_reader_feed(&reader->text, piece, problem);
}

static Slice head_of(const TraceReader *reader) {
    return (Slice){reader->head, reader->head_length};
}

// Moves bytes from the piece to the head, until that shows the content.
static void fill_head(TraceReader *reader, Slice *piece) {
    while (reader->content == CONTENT_UNKNOWN && piece->length > 0) {
        reader->head[reader->head_length++] = piece->text[0];
        *piece = slice_after(*piece, 1);
        reader->content = content_of(head_of(reader));
    }
}

static bool feed_unpacked(TraceReader *reader, Slice piece, Problem *problem) {
    if (reader->content == CONTENT_UNKNOWN) {
        fill_head(reader, &piece);
        if (reader->content != CONTENT_UNKNOWN && !feed_content(reader, head_of(reader), problem)) {
            return false;
        }
    }
    return feed_content(reader, piece, problem);
}

static bool feed_packed(TraceReader *reader, Slice packed, Problem *problem) {
    for (Slice block; gzip_next(reader->gzip, &packed, &block, problem);) {
        if (block.length == 0) {
            return true;
        }
        if (!feed_unpacked(reader, block, problem)) {
            return false;
        }
    }
    return false;
}

// The head is emptied, to take the first bytes that are unpacked.
static bool begin_gzip(TraceReader *reader, Problem *problem) {
    reader->gzip = gzip_open(MAX_TRACE_BYTES, reader->parser.allocator);
    if (!reader->gzip) {
        return problem_out_of_memory(problem);
    }
    reader->content = CONTENT_UNKNOWN;
    reader->head_length = 0;
    return feed_packed(reader, slice_of(GZIP_MAGIC), problem);
}

bool trace_feed(TraceReader *reader, const char *bytes, size_t length, Problem *problem) {
    assert(!is_finished(reader));
    if (length == 0) {
        return true;
    }
    Slice piece = {bytes, length};
    if (!reader->gzip && reader->content == CONTENT_UNKNOWN) {
        fill_head(reader, &piece);
        if (reader->content == CONTENT_UNKNOWN) {
            return true;
        }
        if (!(slice_is(head_of(reader), GZIP_MAGIC)
                  ? begin_gzip(reader, problem)
                  : feed_content(reader, head_of(reader), problem))) {
            return false;
        }
    }
    return reader->gzip ? feed_packed(reader, piece, problem)
                        : feed_content(reader, piece, problem);
}

static bool finish_content(TraceReader *reader, Problem *problem) {
    if ((reader->gzip && !gzip_finish(reader->gzip, problem)) ||
        (reader->content == CONTENT_UNKNOWN && !feed_content(reader, head_of(reader), problem))) {
        return false;
    }
    return reader->content == CONTENT_JSON ? json_reader_finish(&reader->json, problem)
                                           : text_reader_finish(&reader->text, problem);
}

bool trace_finish(TraceReader *reader, Recording *recording, Problem *problem) {
    assert(!is_finished(reader));
    RowParser *parser = &reader->parser;
    if (!finish_content(reader, problem) || !row_parser_finish(parser, problem)) {
        return false;
    }
    reader->normalization = (Normalization){.tasks = parser->tasks.items,
                                            .count = parser->tasks.count,
                                            .stamps_are_ends = !parser->layout.start.present,
                                            .may_scatter = reader->options.spread,
                                            .seed = reader->normalization.seed};
    *recording = (Recording){parser->tasks.items, parser->tasks.count};
    if (!normalize_tasks(&reader->normalization, parser->allocator) ||
        !endpoints_unpack(&parser->endpoints, parser->allocator, parser->tasks.items,
                          parser->tasks.count) ||
        !saturation_check(&reader->saturation, recording,
                          reader->normalization.resolution.scattered_micros > 0,
                          parser->allocator)) {
        return problem_out_of_memory(problem);
    }
    return true;
}

TraceEndpoints trace_endpoints(const TraceReader *reader) {
    assert(is_finished(reader));
    return endpoints_view(&reader->parser.endpoints);
}

void trace_write_endpoints(const TraceReader *reader, Buffer *out) {
    enum { LISTED = 10 };
    TraceEndpoints endpoints = trace_endpoints(reader);
    uint16_t busiest[LISTED];
    size_t count = endpoints_busiest(endpoints, busiest, LISTED);
    if (count == 0) {
        return;
    }
    json_begin_array(out, "endpoints");
    for (size_t i = 0; i < count; i++) {
        const TraceEndpoint *endpoint = &endpoints.items[busiest[i]];
        json_begin_object(out, NULL);
        json_write_string(out, "name", endpoint->name);
        json_write_int(out, "tasks", (int64_t)endpoint->tasks);
        json_write_real(out, "totalDurationMillis", endpoint->total_micros / 1000);
        json_end_object(out);
    }
    json_end_array(out);
}

static void write_column(Buffer *out, const char *key, const Column *column) {
    char position[sizeof "18446744073709551615"];
    snprintf(position, sizeof position, "%zu", column->index + 1);
    if (column->present) {
        json_write_string(out, key, *column->name ? column->name : position);
    } else {
        json_write_null(out, key);
    }
}

void trace_write_source(const TraceReader *reader, Buffer *out) {
    assert(is_finished(reader));
    const RowParser *parser = &reader->parser;
    const Layout *layout = &parser->layout;
    json_begin_object(out, "source");
    json_write_name(out, "format", layout->format->name);
    write_column(out, "startColumn", &layout->start);
    write_column(out, "endColumn", &layout->end);
    write_column(out, "durationColumn", &layout->duration);
    json_write_name(out, "timeUnit", number_unit_symbol(layout_stamp(layout)->unit_used));
    json_write_name(out, "durationUnit", number_unit_symbol(layout->duration.unit_used));
    uint64_t skipped_rows = parser->skipped_rows + parser->unanswered_rows;
    json_write_int(out, "rows",
                   (int64_t)(parser->tasks.count + parser->filtered_rows + skipped_rows));
    json_write_int(out, "filteredRows", (int64_t)parser->filtered_rows);
    json_write_int(out, "skippedRows", (int64_t)skipped_rows);
    json_write_int(out, "failedRows", (int64_t)parser->failed_rows);
    json_end_object(out);
}

void trace_add_warnings(const TraceReader *reader, Warnings *warnings) {
    assert(is_finished(reader));
    saturation_add_warning(&reader->saturation, warnings);
    trace_warnings_add(warnings, &reader->parser, &reader->normalization);
}

bool trace_is_web_traffic(const TraceReader *reader) {
    assert(is_finished(reader));
    const TraceFormat *format = reader->parser.layout.format;
    return format->syntax == SYNTAX_ACCESS_LOG ||
           (format_is_known(format) &&
            (format->syntax != SYNTAX_CELLS || format->observer != SEEN_BY_SERVER));
}

Saturation trace_saturation(const TraceReader *reader) {
    assert(is_finished(reader));
    Saturation saturation = reader->saturation;
    saturation.is_filtered =
        reader->options.where_column.length > 0 && reader->parser.filtered_rows > 0;
    return saturation;
}

void trace_close(TraceReader *reader) {
    if (!reader) {
        return;
    }
    Allocator *allocator = reader->parser.allocator;
    gzip_close(reader->gzip, allocator);
    text_reader_free(&reader->text);
    json_reader_free(&reader->json);
    row_parser_free(&reader->parser);
    trace_options_free(&reader->options);
    allocator_free(allocator, reader, sizeof *reader);
}
