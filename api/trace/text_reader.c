#include "api/trace/text_reader.h"

#include <inttypes.h>

#include "api/base/phrases.h"
#include "api/trace/formats/access_log.h"
#include "api/trace/formats/log_pattern.h"
#include "api/trace/tokenizers/log_fields.h"

void text_reader_init(TextReader *reader, RowParser *parser, JsonReader *json, Record *record) {
    reader->parser = parser;
    reader->json = json;
    reader->record = record;
    reader->lines.held.allocator = parser->allocator;
    reader->detector = (FormatDetector){.options = parser->options,
                                        .tokenizer = &reader->cells,
                                        .record = record,
                                        .layout = &parser->layout,
                                        .first_pairs = {.allocator = parser->allocator},
                                        .previous = {.allocator = parser->allocator}};
    cells_init(&reader->cells, &record->values, parser->allocator);
}

static bool explain_open_quote(const TextReader *reader, bool is_skippable, Problem *problem) {
    problem_set(problem, PROBLEM_INVALID, is_skippable ? "skipBadRows" : NULL,
                "Line %" PRIu64
                " opens a quote that does not close at the end of a cell. Close it, or remove it",
                reader->cells.row->line);
    return problem_append_template(problem, is_skippable ? ", or pass {{skipBadRows=true}}." : ".");
}

static bool read_cells(TextReader *reader, Slice line, Problem *problem) {
    switch (cells_split_line(&reader->cells, line, reader->lines.number)) {
    case SPLIT_DONE:
        return row_parser_add_table_row(reader->parser, reader->cells.row, problem);
    case SPLIT_IN_QUOTES:
        return true;
    case SPLIT_STRAY_QUOTE:
        return explain_open_quote(reader, false, problem);
    default:
        return problem_out_of_memory(problem);
    }
}

// Without a header, lines may differ in length, as those that end in a message do.
static bool read_spaced_row(RowParser *parser, Row *row, Problem *problem) {
    const Layout *layout = &parser->layout;
    const TraceOptions *options = parser->options;
    if (!layout_is_header(layout, row)) {
        layout_join_fields(layout, row, options);
    }
    return layout->has_header ? row_parser_add_table_row(parser, row, problem)
                              : row_parser_add_row(parser, row, problem);
}

static bool read_pattern_row(RowParser *parser, Row *row, Problem *problem) {
    const TraceFormat *format = parser->layout.format;
    if (log_pattern_locate(&parser->layout, row)) {
        return row_parser_add_row(parser, row, problem);
    }
    if (!log_pattern_is_request(format, row)) {
        parser->filtered_rows++;
        return true;
    }
    Problem why;
    problem_set(&why, PROBLEM_INVALID, "skipBadRows",
                "Line %" PRIu64
                " lacks the fields of the lines before it, which are in the format %s.",
                row->line, format->name);
    problem_append_hint(&why, SKIP_HINT("lines"));
    return row_parser_add_bad_row(parser, &why, problem);
}

static bool read_pairs(TextReader *reader, Slice line, uint64_t number, Problem *problem) {
    log_fields_split_pairs(line, number, reader->parser->layout.separator, reader->record);
    return row_parser_add_record(reader->parser, reader->record, problem);
}

static bool read_row(TextReader *reader, Slice line, Problem *problem) {
    RowParser *parser = reader->parser;
    Syntax syntax = parser->layout.format->syntax;
    if (syntax == SYNTAX_CELLS) {
        return read_cells(reader, line, problem);
    }
    if (slice_trim(line).length == 0 ||
        (syntax == SYNTAX_W3C && !slice_skip(&line, W3C_HEADER) && line.text[0] == '#')) {
        return true;
    }
    if (syntax == SYNTAX_PAIRS) {
        return read_pairs(reader, line, reader->lines.number, problem);
    }
    Row *row = &reader->record->values;
    log_fields_split_at(line, reader->lines.number, parser->layout.separator, row);
    switch (syntax) {
    case SYNTAX_ACCESS_LOG:
        return row_parser_add_log_row(parser, row, problem);
    case SYNTAX_PATTERN:
        return read_pattern_row(parser, row, problem);
    default:
        return read_spaced_row(parser, row, problem);
    }
}

static bool read_json(TextReader *reader, Slice line, Problem *problem) {
    if (!reader->is_json) { // the detector may have tried a layout
        reader->parser->layout = (Layout){0};
    }
    reader->is_json = true;
    reader->json->tokenizer.line = reader->lines.number;
    return json_reader_feed(reader->json, line, problem) &&
           json_reader_feed(reader->json, slice_of("\n"), problem);
}

static bool read_held_line(TextReader *reader, Problem *problem) {
    const FormatDetector *detector = &reader->detector;
    Slice line = {detector->first_pairs.bytes, detector->first_pairs.length};
    return detector->first_pairs_line == 0 ||
           read_pairs(reader, line, detector->first_pairs_line, problem);
}

static bool detect_format(TextReader *reader, Slice line, Problem *problem) {
    FormatDetector *detector = &reader->detector;
    Slice rest = line;
    slice_skip_byte(&rest, '[');
    if (!detector->signature && slice_skip(&rest, "{\"") &&
        slice_first(rest) != '"') { // a table's cell doubles its quotes
        return read_json(reader, line, problem);
    }
    if (!detector_read_line(detector, line, reader->lines.number, problem)) {
        return false;
    }
    if (detector->is_found && detector->line_is_row) {
        return read_held_line(reader, problem) && read_row(reader, line, problem);
    }
    return true;
}

// Any line may have a byte-order mark, where files were joined.
static Slice without_mark(Slice line) {
    return slice_after(line, byte_order_mark_length(line.text, line.length));
}

static bool explain_long_line(const TextReader *reader, Slice line, Problem *problem) {
    if (!detector_check_long_line(&reader->detector, line, problem)) {
        return false;
    }
    problem_set(problem, PROBLEM_INVALID, NULL,
                "Line %" PRIu64 " is longer than 1 MiB, which is the limit.", reader->lines.number);
    if (reader->lines.number == 1) {
        problem_append(problem, PHRASE_IF_LINE_ENDS_LOST);
    }
    return false;
}

static inline bool read_line(TextReader *reader, Slice whole_line, Problem *problem) {
    Slice line = without_mark(whole_line);
    if (whole_line.length > MAX_ROW_BYTES) {
        return explain_long_line(reader, line, problem);
    }
    if (reader->is_json) {
        return read_json(reader, line, problem);
    }
    return reader->detector.is_found ? read_row(reader, line, problem)
                                     : detect_format(reader, line, problem);
}

bool text_reader_feed(TextReader *reader, Slice piece, Problem *problem) {
    lines_feed(&reader->lines, piece);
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

static bool read_last_line(TextReader *reader, Problem *problem) {
    Slice line;
    if (!lines_last(&reader->lines, &line)) {
        return true;
    }
    if (reader->lines.number == 1 &&
        !detector_check_only_line(&reader->detector, without_mark(line), problem)) {
        return false;
    }
    return read_line(reader, line, problem);
}

bool text_reader_finish(TextReader *reader, Problem *problem) {
    if (!read_last_line(reader, problem)) {
        return false;
    }
    if (reader->is_json) {
        return json_reader_finish(reader->json, problem);
    }
    if (!reader->detector.is_found) {
        return detector_finish(&reader->detector, problem) && read_held_line(reader, problem);
    }
    if (!reader->cells.in_quotes) {
        return true;
    }
    if (reader->cells.row->line < reader->lines.number) {
        return explain_open_quote(reader, false, problem);
    }
    Problem cut_short;
    explain_open_quote(reader, true, &cut_short);
    return row_parser_add_bad_row(reader->parser, &cut_short, problem);
}

void text_reader_free(TextReader *reader) {
    cells_free(&reader->cells);
    buffer_free(&reader->detector.previous);
    buffer_free(&reader->detector.first_pairs);
    buffer_free(&reader->lines.held);
}
