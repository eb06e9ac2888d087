#include "api/trace/json_reader.h"

#include <inttypes.h>

// How many records may come before the first task.
enum { MAX_OTHER_RECORDS = 1000 };

void json_reader_init(JsonReader *reader, RowParser *parser, Record *record) {
    reader->parser = parser;
    reader->spans.parser = parser;
    reader->tokenizer.line = 1;
    reader->tokenizer.record = record;
    reader->tokenizer.text.allocator = parser->allocator;
}

static bool explain_no_format(const JsonReader *reader, Problem *problem) {
    if (reader->top_records == 1 && *reader->inner_path) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The JSON has its records inside \"%s\". Take them out first: "
                           "jq -c '.%s[]'.",
                           reader->inner_path, reader->inner_path);
    }
    if (reader->top_records == 1 && *reader->first_path) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The JSON is one object, with no time and duration of a task. A trace "
                           "has an object for each task. If those are inside \"%s\", take them out "
                           "first: jq -c '.%s[]'.",
                           reader->first_path, reader->first_path);
    }
    if (reader->top_records == 0) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The JSON has no record that can be read. A trace has an object for "
                           "each task, with its time and its duration.");
    }
    *problem = reader->best_error;
    return false;
}

// Records inside another may be parts of one task, so they are never taken without being asked.
static void note_inner_record(JsonReader *reader) {
    const JsonTokenizer *tokenizer = &reader->tokenizer;
    if (tokenizer->record_depth > 1 || *reader->inner_path ||
        ++reader->inner_records > MAX_OTHER_RECORDS) {
        return;
    }
    if (!*reader->first_path) {
        slice_copy(tokenizer->record_path, reader->first_path, sizeof reader->first_path);
    }
    const Row *names = &tokenizer->record->names;
    Layout layout;
    HeaderMatch match;
    Problem ignored;
    layout_from_row(&layout, format_from_names(names, SYNTAX_JSON), names, reader->parser->options,
                    &match, &ignored);
    if (match >= MATCH_HEADER) {
        slice_copy(tokenizer->record_path, reader->inner_path, sizeof reader->inner_path);
    }
}

// Leaves the parser without a format if the record shows none.
static bool detect_format(JsonReader *reader, Problem *problem) {
    RowParser *parser = reader->parser;
    const Row *names = &reader->tokenizer.record->names;
    const TraceFormat *format = format_from_names(names, SYNTAX_SPANS);
    if (format) {
        return spans_begin(&reader->spans, format, &reader->tokenizer, problem);
    }
    if (reader->tokenizer.record_depth > 0) {
        note_inner_record(reader);
        return true;
    }
    format = format_from_names(names, SYNTAX_JSON);
    HeaderMatch match;
    Problem error;
    if (layout_from_row(&parser->layout, format, names, parser->options, &match, &error)) {
        parser->filtered_rows += reader->top_records;
        parser->anomalies.other_records += reader->top_records;
        return true;
    }
    if (format->refusal || match >= MATCH_HEADER) {
        *problem = error;
        return false;
    }
    if (reader->top_records++ == 0 || match > reader->best_match) {
        reader->best_match = match;
        reader->best_error = error;
    }
    if (reader->top_records > MAX_OTHER_RECORDS) {
        return explain_no_format(reader, problem);
    }
    return true;
}

static bool read_record(JsonReader *reader, Problem *problem) {
    const Layout *layout = &reader->parser->layout;
    if (!layout->format && !detect_format(reader, problem)) {
        return false;
    }
    if (layout->format && layout->format->syntax == SYNTAX_SPANS) {
        return spans_add_record(&reader->spans, &reader->tokenizer, problem);
    }
    if (layout->format && reader->tokenizer.record_depth == 0) {
        return row_parser_add_record(reader->parser, reader->tokenizer.record, problem);
    }
    return true;
}

static bool reject(JsonReader *reader, bool is_skippable, Problem *problem) {
    Problem why;
    problem_set(&why, PROBLEM_INVALID, is_skippable ? "skipBadRows" : NULL,
                "Line %" PRIu64 " is not valid JSON: %s.", reader->tokenizer.error_line,
                reader->tokenizer.error);
    if (!is_skippable) {
        *problem = why;
        return false;
    }
    problem_append_hint(&why, SKIP_HINT("lines"));
    reader->spans.waiting.count = 0;
    return row_parser_add_bad_row(reader->parser, &why, problem);
}

static bool handle(JsonReader *reader, ScanStatus status, Problem *problem) {
    switch (status) {
    case SCAN_MORE:
        return true;
    case SCAN_RECORD:
        return read_record(reader, problem);
    case SCAN_NO_MEMORY:
        return problem_out_of_memory(problem);
    default:
        return reject(reader, status == SCAN_BAD_LINE, problem);
    }
}

bool json_reader_feed(JsonReader *reader, Slice piece, Problem *problem) {
    while (piece.length > 0) {
        if (!handle(reader, json_records_next(&reader->tokenizer, &piece), problem)) {
            return false;
        }
    }
    return true;
}

bool json_reader_finish(JsonReader *reader, Problem *problem) {
    if (!handle(reader, json_records_finish(&reader->tokenizer), problem)) {
        return false;
    }
    if (!reader->parser->layout.format) {
        return explain_no_format(reader, problem);
    }
    return spans_check_services(&reader->spans, problem);
}

void json_reader_free(JsonReader *reader) {
    spans_free(&reader->spans);
    buffer_free(&reader->tokenizer.text);
}
