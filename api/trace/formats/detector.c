#include "api/trace/formats/detector.h"

#include <assert.h>
#include <inttypes.h>

#include "api/base/phrases.h"
#include "api/trace/formats/access_log.h"
#include "api/trace/formats/signature.h"
#include "api/trace/tokenizers/log_fields.h"

enum { MAX_PREAMBLE_LINES = 100 };

// A comma is last, since it can also be a decimal mark between any of the others.
static const char DELIMITERS[] = "\t;|,";

static size_t score_of(HeaderMatch match, const Row *row) {
    size_t cells = row->count < MAX_ROW_CELLS ? row->count : MAX_ROW_CELLS;
    return (size_t)match * (MAX_ROW_CELLS + 1) + (match == MATCH_DATA ? 0 : cells);
}

static bool choose_delimiter(FormatDetector *detector, Slice line, uint64_t number) {
    size_t best_score = 0;
    detector->delimiter = ',';
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        if (!memchr(line.text, *delimiter, line.length)) {
            continue;
        }
        if (!cells_split_alone(detector->tokenizer, line, number, *delimiter)) {
            return false;
        }
        HeaderMatch match;
        Problem ignored;
        layout_from_row(detector->layout, detector->tokenizer->row, detector->options, &match,
                        &ignored);
        if (score_of(match, detector->tokenizer->row) > best_score) {
            best_score = score_of(match, detector->tokenizer->row);
            detector->delimiter = *delimiter;
        }
    }
    return true;
}

// Rows above the header, as sorting a whole file leaves, must not pass for a preamble.
static bool check_previous(FormatDetector *detector, uint64_t number, Problem *problem) {
    Layout *layout = detector->layout;
    if (detector->preamble_lines == 0 || !layout->has_header) {
        return true;
    }
    Slice previous = {detector->previous.bytes, detector->previous.length};
    if (!cells_split_alone(detector->tokenizer, previous, number, detector->delimiter)) {
        return problem_out_of_memory(problem);
    }
    const Row *row = detector->tokenizer->row;
    const Column *other = layout->duration.present ? &layout->duration : &layout->end;
    if (ascii_is_digit(slice_first(row_cell(row, layout_stamp(layout)->index))) &&
        ascii_is_digit(slice_first(row_cell(row, other->index)))) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "Line %" PRIu64
                           " is the header, but tasks come before it. Move it to the top.",
                           number);
    }
    return true;
}

static bool add_preamble_line(FormatDetector *detector, Slice line, size_t score,
                              const Problem *error, Problem *problem) {
    if (detector->preamble_lines++ == 0 || score > detector->best_score) {
        detector->best_score = score;
        detector->best_error = *error;
    }
    detector->previous.length = 0;
    buffer_add_bytes(&detector->previous, line.text, line.length);
    if (detector->previous.failed) {
        return problem_out_of_memory(problem);
    }
    if (detector->preamble_lines > MAX_PREAMBLE_LINES) {
        return detector_explain(detector, problem);
    }
    return true;
}

// The row holds the line as an access log's, to begin with.
static bool read_as_table(FormatDetector *detector, Slice line, uint64_t number, Problem *problem) {
    Row *row = detector->tokenizer->row;
    Problem as_log = {0};
    bool is_log = !access_log_check_options(row, detector->options, &as_log);
    if (!choose_delimiter(detector, line, number) ||
        !cells_split_alone(detector->tokenizer, line, number, detector->delimiter)) {
        return problem_out_of_memory(problem);
    }
    HeaderMatch match;
    Problem error = {0};
    detector->is_found = layout_from_row(detector->layout, row, detector->options, &match, &error);
    if (detector->is_found) {
        return check_previous(detector, number, problem);
    }
    if (match >= MATCH_HEADER) {
        *problem = error;
        return false;
    }
    return add_preamble_line(detector, line, score_of(match, row), is_log ? &as_log : &error,
                             problem);
}

bool detector_check_signature(const FormatDetector *detector, Slice line, Problem *problem) {
    if (detector->is_found || detector->preamble_lines >= 2) {
        return true;
    }
    return signature_check(line, problem);
}

bool detector_read_line(FormatDetector *detector, Slice line, uint64_t number, Problem *problem) {
    assert(!detector->is_found);
    if (!detector_check_signature(detector, line, problem)) {
        return false;
    }
    Row *row = detector->tokenizer->row;
    log_fields_split(line, number, row);
    if (access_log_recognize(row, detector->options)) {
        detector->is_found = true;
        return access_log_init_layout(detector->layout, detector->options, problem);
    }
    if (row->count == 0) {
        return true;
    }
    return read_as_table(detector, line, number, problem);
}

// A short input is more likely a file's name, or JSON that a shell has left in its quotes.
static bool explain_only_line(Slice line, Problem *problem) {
    enum { SHORT_BYTES = 200 };
    bool is_short = line.length <= SHORT_BYTES;
    int shown = is_short ? (int)line.length : SHORT_BYTES;
    if (slice_first(line) == '\'') {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           PHRASE_THE_INPUT " begins with a single quote: %.*s%s. cmd.exe does not "
                                            "remove those." PHRASE_SEND_JSON_FILE,
                           shown, line.text, is_short ? "" : "..");
    }
    if (is_short) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           PHRASE_THE_INPUT
                           " is just \"%.*s\"." PHRASE_IF_FILE_NAME PHRASE_IF_LINE_ENDS_LOST,
                           shown, line.text);
    }
    return problem_set(problem, PROBLEM_INVALID, NULL,
                       "The trace has no line ends." PHRASE_KEEP_LINE_ENDS);
}

bool detector_check_only_line(FormatDetector *detector, Slice line, Problem *problem) {
    Row *row = detector->tokenizer->row;
    log_fields_split(line, 1, row);
    if (row->count == 0 ||
        (access_log_recognize(row, detector->options) && !access_log_has_joined_lines(line))) {
        return true;
    }
    if (!signature_check(line, problem)) {
        return false;
    }
    return explain_only_line(line, problem);
}

bool detector_explain(const FormatDetector *detector, Problem *problem) {
    assert(!detector->is_found);
    if (detector->preamble_lines == 0) {
        return problem_set(problem, PROBLEM_INVALID, NULL, "The trace is empty." PHRASE_SEND_FILE);
    }
    *problem = detector->best_error;
    return false;
}
