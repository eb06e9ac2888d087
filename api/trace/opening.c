#include "api/trace/opening.h"

#include <inttypes.h>

#include "api/trace/access_log.h"
#include "api/trace/signatures.h"

enum { MAX_TITLES = 100 };

// A comma is last, since it can also be a decimal mark between any of the others.
static const char DELIMITERS[] = "\t;|,";

static size_t score_of(Fit fit, const Row *row) {
    size_t cells = row->count < MAX_ROW_CELLS ? row->count : MAX_ROW_CELLS;
    return (size_t)fit * (MAX_ROW_CELLS + 1) + (fit == FIT_DATA ? 0 : cells);
}

static bool choose_delimiter(Opening *opening, Slice line, uint64_t number) {
    size_t best_score = 0;
    opening->delimiter = ',';
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        if (!memchr(line.text, *delimiter, line.length)) {
            continue;
        }
        if (!split_alone(opening->splitter, line, number, *delimiter)) {
            return false;
        }
        Fit fit;
        Problem ignored;
        layout_from_row(opening->layout, opening->splitter->row, opening->options, &fit, &ignored);
        if (score_of(fit, opening->splitter->row) > best_score) {
            best_score = score_of(fit, opening->splitter->row);
            opening->delimiter = *delimiter;
        }
    }
    return true;
}

// Rows above the header, as sorting a whole file leaves, must not pass for titles.
static bool check_previous(Opening *opening, uint64_t number, Problem *problem) {
    Layout *layout = opening->layout;
    if (opening->titles == 0 || !layout->has_header) {
        return true;
    }
    Slice previous = {opening->previous.bytes, opening->previous.length};
    if (!split_alone(opening->splitter, previous, number, opening->delimiter)) {
        return problem_out_of_memory(problem);
    }
    const Row *row = opening->splitter->row;
    const Column *other = layout->duration.present ? &layout->duration : &layout->end;
    return !is_digit(slice_first(row_cell(row, layout_stamp(layout)->index))) ||
           !is_digit(slice_first(row_cell(row, other->index))) ||
           problem_set(problem, PROBLEM_INVALID, NULL,
                       "Line %" PRIu64
                       " is the header, but tasks come before it. Move it to the top.",
                       number);
}

static bool keep_title(Opening *opening, Slice line, size_t score, const Problem *miss,
                       Problem *problem) {
    if (opening->titles++ == 0 || score > opening->best_score) {
        opening->best_score = score;
        opening->best_miss = *miss;
    }
    opening->previous.length = 0;
    buffer_add_bytes(&opening->previous, line.text, line.length);
    if (opening->previous.failed) {
        return problem_out_of_memory(problem);
    }
    return opening->titles <= MAX_TITLES || opening_explain(opening, problem);
}

// The row holds the line as an access log's, to begin with.
static bool read_as_table(Opening *opening, Slice line, uint64_t number, Problem *problem) {
    Row *row = opening->splitter->row;
    Problem as_log = {0};
    bool is_log = !access_log_check_options(row, opening->options, &as_log);
    if (!choose_delimiter(opening, line, number) ||
        !split_alone(opening->splitter, line, number, opening->delimiter)) {
        return problem_out_of_memory(problem);
    }
    Fit fit;
    Problem miss = {0};
    opening->is_found = layout_from_row(opening->layout, row, opening->options, &fit, &miss);
    if (opening->is_found) {
        return check_previous(opening, number, problem);
    }
    if (fit >= FIT_HEADER) {
        *problem = miss;
        return false;
    }
    return keep_title(opening, line, score_of(fit, row), is_log ? &as_log : &miss, problem);
}

bool opening_check_signature(const Opening *opening, Slice line, Problem *problem) {
    return opening->is_found || opening->titles >= 2 || check_signature(line, problem);
}

bool opening_read(Opening *opening, Slice line, uint64_t number, Problem *problem) {
    if (!opening_check_signature(opening, line, problem)) {
        return false;
    }
    Row *row = opening->splitter->row;
    access_log_split(line, number, row);
    if (access_log_recognize(row, opening->options)) {
        opening->is_found = true;
        return access_log_lay_out(opening->layout, opening->options, problem);
    }
    return row->count == 0 || read_as_table(opening, line, number, problem);
}

// A short body is more likely a file's name, or JSON that a shell has left in its quotes.
static bool explain_only_line(Slice line, Problem *problem) {
    enum { SHORT_BYTES = 200 };
    bool is_short = line.length <= SHORT_BYTES;
    int shown = is_short ? (int)line.length : SHORT_BYTES;
    if (slice_first(line) == '\'') {
        return problem_set(
            problem, PROBLEM_INVALID, NULL,
            "The body begins with a single quote: %.*s%s. cmd.exe does not remove those. "
            "Put the JSON in a file, and use curl --data-binary @FILE.",
            shown, line.text, is_short ? "" : "..");
    }
    if (is_short) {
        return problem_set(
            problem, PROBLEM_INVALID, NULL,
            "The body is just \"%.*s\". If that names a file, put @ before it. If its line "
            "ends are lost, " USE_DATA_BINARY,
            shown, line.text);
    }
    return problem_set(problem, PROBLEM_INVALID, NULL,
                       "The trace has no line ends. " USE_DATA_BINARY);
}

bool opening_check_only_line(Opening *opening, Slice line, Problem *problem) {
    Row *row = opening->splitter->row;
    access_log_split(line, 1, row);
    return row->count == 0 ||
           (access_log_recognize(row, opening->options) && !access_log_is_run_together(line)) ||
           (check_signature(line, problem) && explain_only_line(line, problem));
}

bool opening_explain(const Opening *opening, Problem *problem) {
    if (opening->titles == 0) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The trace is empty. Send a file with curl --data-binary @FILE.");
    }
    *problem = opening->best_miss;
    return false;
}
