#include "api/trace/trace.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "api/base/json_writer.h"
#include "api/base/phrases.h"
#include "api/trace/formats/detector.h"
#include "api/trace/tokenizers/lines.h"
#include "api/trace/tokenizers/log_fields.h"
#include "api/trace/warnings.h"

// Bytes pass through these members in order.
struct TraceReader {
    TraceOptions options;
    Lines lines;
    FormatDetector detector;
    CellTokenizer tokenizer;
    Row row;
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
    reader->lines.held.allocator = allocator;
    reader->detector = (FormatDetector){.options = &reader->options,
                                        .tokenizer = &reader->tokenizer,
                                        .layout = &reader->parser.layout,
                                        .previous = {.allocator = allocator}};
    cells_init(&reader->tokenizer, &reader->row, allocator);
    reader->parser.allocator = allocator;
    reader->parser.options = &reader->options;
    reader->normalization.seed = seed;
    if (!trace_options_read(&reader->options, options, option_count, problem)) {
        trace_close(reader);
        return NULL;
    }
    return reader;
}

static bool explain_open_quote(const TraceReader *reader, bool is_skippable, Problem *problem) {
    problem_set(problem, PROBLEM_INVALID, is_skippable ? "skipBadRows" : NULL,
                "Line %" PRIu64
                " opens a quote that does not close at the end of a cell. Close it, or remove it",
                reader->row.line);
    return problem_append_template(problem, is_skippable ? ", or pass {{skipBadRows=true}}." : ".");
}

static bool read_row(TraceReader *reader, Slice line, Problem *problem) {
    if (reader->parser.layout.tokenizer == TOKENIZER_LOG_FIELDS) {
        log_fields_split(line, reader->lines.number, &reader->row);
        return row_parser_add_log_row(&reader->parser, &reader->row, problem);
    }
    switch (cells_split_line(&reader->tokenizer, line, reader->lines.number)) {
    case SPLIT_DONE:
        return row_parser_add_table_row(&reader->parser, &reader->row, problem);
    case SPLIT_IN_QUOTES:
        return true;
    case SPLIT_STRAY_QUOTE:
        return explain_open_quote(reader, false, problem);
    default:
        return problem_out_of_memory(problem);
    }
}

// Any line may have a byte-order mark, where files were joined.
static Slice without_mark(Slice line) {
    return slice_after(line, byte_order_mark_length(line.text, line.length));
}

static bool detect_format(TraceReader *reader, Slice line, Problem *problem) {
    FormatDetector *detector = &reader->detector;
    if (!detector_read_line(detector, line, reader->lines.number, problem)) {
        return false;
    }
    if (detector->is_found && !detector->layout->has_header) {
        return read_row(reader, line, problem);
    }
    return true;
}

static bool explain_long_line(const TraceReader *reader, Slice line, Problem *problem) {
    if (!detector_check_signature(&reader->detector, line, problem)) {
        return false;
    }
    problem_set(problem, PROBLEM_INVALID, NULL,
                "Line %" PRIu64 " is longer than 1 MiB, which is the limit.", reader->lines.number);
    if (reader->lines.number == 1) {
        problem_append(problem, PHRASE_IF_LINE_ENDS_LOST);
    }
    return false;
}

static inline bool read_line(TraceReader *reader, Slice whole_line, Problem *problem) {
    Slice line = without_mark(whole_line);
    if (whole_line.length > MAX_ROW_BYTES) {
        return explain_long_line(reader, line, problem);
    }
    return reader->detector.is_found ? read_row(reader, line, problem)
                                     : detect_format(reader, line, problem);
}

bool trace_feed(TraceReader *reader, const char *bytes, size_t length, Problem *problem) {
    assert(!is_finished(reader));
    if (length == 0) {
        return true;
    }
    lines_feed(&reader->lines, (Slice){bytes, length});
    for (Slice line; lines_next(&reader->lines, &line);) {
        if (!read_line(reader, line, problem)) {
            return false;
        }
    }
    if (reader->lines.held.failed) {
        return problem_out_of_memory(problem);
    }
    return true;
}

static bool read_last_line(TraceReader *reader, Problem *problem) {
    Slice line;
    if (lines_last(&reader->lines, &line)) {
        bool is_only = reader->lines.number == 1;
        if ((is_only &&
             !detector_check_only_line(&reader->detector, without_mark(line), problem)) ||
            !read_line(reader, line, problem)) {
            return false;
        }
    }
    if (!reader->tokenizer.in_quotes) {
        if (!reader->detector.is_found) {
            return detector_explain(&reader->detector, problem);
        }
        return true;
    }
    if (reader->row.line < reader->lines.number) {
        return explain_open_quote(reader, false, problem);
    }
    Problem cut_short;
    explain_open_quote(reader, true, &cut_short);
    return row_parser_add_bad_row(&reader->parser, &cut_short, problem);
}

bool trace_finish(TraceReader *reader, Recording *recording, Problem *problem) {
    assert(!is_finished(reader));
    RowParser *parser = &reader->parser;
    if (!read_last_line(reader, problem) ||
        !row_parser_finish(parser, reader->detector.delimiter, problem)) {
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
    json_write_name(out, "format", format_get(layout->format)->name);
    write_column(out, "startColumn", &layout->start);
    write_column(out, "endColumn", &layout->end);
    write_column(out, "durationColumn", &layout->duration);
    json_write_name(out, "timeUnit", number_unit_symbol(layout_stamp(layout)->unit_used));
    json_write_name(out, "durationUnit", number_unit_symbol(layout->duration.unit_used));
    json_write_int(out, "rows",
                   (int64_t)(parser->tasks.count + parser->filtered_rows + parser->skipped_rows));
    json_write_int(out, "filteredRows", (int64_t)parser->filtered_rows);
    json_write_int(out, "skippedRows", (int64_t)parser->skipped_rows);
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
    FormatId format = reader->parser.layout.format;
    return format != FORMAT_TABLE && format != FORMAT_AZURE_FUNCTIONS;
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
    ARRAY_FREE(allocator, reader->parser.tasks);
    endpoints_free(&reader->parser.endpoints, allocator);
    cells_free(&reader->tokenizer);
    buffer_free(&reader->detector.previous);
    buffer_free(&reader->lines.held);
    trace_options_free(&reader->options);
    allocator_free(allocator, reader, sizeof *reader);
}
