#include "api/trace/formats/detector.h"

#include <assert.h>
#include <inttypes.h>

#include "api/base/phrases.h"
#include "api/trace/formats/access_log.h"
#include "api/trace/formats/jmeter.h"
#include "api/trace/formats/log_pattern.h"
#include "api/trace/formats/signature.h"
#include "api/trace/tokenizers/log_fields.h"

enum { MAX_PREAMBLE_LINES = 100 };

// A comma is last, since it can also be a decimal mark between any of the others.
static const char DELIMITERS[] = "\t;|,";

// A space is last, since it also stands within values.
static const char PAIR_SEPARATORS[] = "\t|;, ";

// One way to read a line.
typedef struct {
    bool fits;
    HeaderMatch match;
    size_t score;
    Problem error;
} Attempt;

static size_t score_of(HeaderMatch match, const Row *row) {
    size_t cells = row->count < MAX_ROW_CELLS ? row->count : MAX_ROW_CELLS;
    return (size_t)match * (MAX_ROW_CELLS + 1) + (match == MATCH_DATA ? 0 : cells);
}

// Sets the layout if the names fit.
static void attempt(FormatDetector *detector, const Row *names, Syntax syntax, Attempt *result) {
    result->fits = layout_from_row(detector->layout, format_from_names(names, syntax), names,
                                   detector->options, &result->match, &result->error);
    result->score = score_of(result->match, names);
}

static bool accept(FormatDetector *detector, char separator, bool line_is_row) {
    detector->is_found = true;
    detector->line_is_row = line_is_row;
    detector->layout->separator = separator;
    if (detector->layout->format->syntax != SYNTAX_PAIRS) {
        detector->first_pairs_line = 0;
    }
    return true;
}

static Slice text_of(const Buffer *buffer) {
    return (Slice){buffer->bytes, buffer->length};
}

static bool keep(Buffer *buffer, Slice line, Problem *problem) {
    buffer->length = 0;
    buffer_add_bytes(buffer, line.text, line.length);
    if (buffer->failed) {
        return problem_out_of_memory(problem);
    }
    return true;
}

// NUL without memory.
static char choose_delimiter(FormatDetector *detector, Slice line, uint64_t number) {
    size_t best_score = 0;
    char best = ',';
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        if (!memchr(line.text, *delimiter, line.length)) {
            continue;
        }
        if (!cells_split_alone(detector->tokenizer, line, number, *delimiter)) {
            return '\0';
        }
        Attempt table;
        attempt(detector, detector->tokenizer->row, SYNTAX_CELLS, &table);
        if (table.score > best_score) {
            best_score = table.score;
            best = *delimiter;
        }
    }
    return best;
}

// Rows above the header, as sorting a whole file leaves, must not pass for a preamble.
static bool check_previous(FormatDetector *detector, uint64_t number, Problem *problem) {
    Layout *layout = detector->layout;
    if (detector->preamble_lines == 0 || !layout->has_header) {
        return true;
    }
    if (!cells_split_alone(detector->tokenizer, text_of(&detector->previous), number,
                           layout->separator)) {
        return problem_out_of_memory(problem);
    }
    const Row *row = detector->tokenizer->row;
    if (ascii_is_digit(slice_first(row_cell(row, layout_stamp(layout)->index))) &&
        ascii_is_digit(slice_first(row_cell(row, layout_length(layout)->index)))) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "Line %" PRIu64
                           " is the header, but tasks come before it. Move it to the top.",
                           number);
    }
    return true;
}

static bool explain_no_format(const FormatDetector *detector, Problem *problem) {
    if (detector->preamble_lines == 0) {
        return problem_set(problem, PROBLEM_INVALID, NULL, "The trace is empty." PHRASE_SEND_FILE);
    }
    if (detector->signature) {
        return signature_explain(detector->signature, problem);
    }
    int64_t step_micros = spacing_step_micros(&detector->spacing, true);
    if (step_micros > 0 && !options_name_columns(detector->options)) {
        return summary_explain(step_micros, problem);
    }
    *problem = detector->best_error;
    return false;
}

static bool add_preamble_line(FormatDetector *detector, Slice line, uint64_t number,
                              const Attempt *best, Problem *problem) {
    if (detector->preamble_lines++ == 0 || best->score > detector->best_score) {
        detector->best_score = best->score;
        detector->best_error = best->error;
    }
    if (!detector->signature) {
        detector->signature = signature_suggested_by(line);
    }
    detector->previous_line = number;
    if (!keep(&detector->previous, line, problem)) {
        return false;
    }
    if (detector->preamble_lines > MAX_PREAMBLE_LINES) {
        return explain_no_format(detector, problem);
    }
    return true;
}

static void note_first_time(FormatDetector *detector, const Row *row) {
    Column first = column_at(0, slice_of(""));
    int64_t micros;
    if (column_read_time(&first, row, detector->options, &micros) == CELL_OK) {
        spacing_add(&detector->spacing, micros);
    }
}

// Only the first line counts: one above it would be a damaged row, not a title.
static bool is_bare_jmeter_row(FormatDetector *detector) {
    const Row *row = detector->tokenizer->row;
    Row *header = &detector->record->names;
    if (detector->preamble_lines > 0 || options_name_columns(detector->options) ||
        !jmeter_imply_header(row, header)) {
        return false;
    }
    Attempt implied;
    attempt(detector, header, SYNTAX_CELLS, &implied);
    if (implied.fits) {
        detector->layout->width = row->width;
        detector->layout->named_width = row->count;
    }
    return implied.fits;
}

// A failure ends the reading. Otherwise `table` says how close the line came.
static bool try_cells(FormatDetector *detector, Slice line, uint64_t number, Attempt *table,
                      Problem *problem) {
    char delimiter = choose_delimiter(detector, line, number);
    if (!delimiter || !cells_split_alone(detector->tokenizer, line, number, delimiter)) {
        return problem_out_of_memory(problem);
    }
    attempt(detector, detector->tokenizer->row, SYNTAX_CELLS, table);
    if (table->fits) {
        accept(detector, delimiter, !detector->layout->has_header);
        return check_previous(detector, number, problem);
    }
    if (table->match >= MATCH_HEADER) {
        *problem = table->error;
        return false;
    }
    if (is_bare_jmeter_row(detector)) {
        return accept(detector, delimiter, true);
    }
    note_first_time(detector, detector->tokenizer->row);
    return true;
}

static bool gives_position(const TraceOptions *options) {
    size_t index;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (column_parse_position(options->columns[role], &index)) {
            return true;
        }
    }
    return false;
}

// Gives the separator with which the keys name a time and a duration, or NUL. Their failure may
// become the `best`.
static char try_pairs(FormatDetector *detector, Slice line, uint64_t number, Attempt *best) {
    enum { LEAST_PAIRS = 2, CONVINCING_PAIRS = 3 };
    if (line.text[0] == '#' || gives_position(detector->options)) {
        return '\0';
    }
    bool is_asked_for = options_name_columns(detector->options);
    for (const char *separator = PAIR_SEPARATORS; *separator; separator++) {
        size_t pairs = log_fields_split_pairs(line, number, *separator, detector->record);
        if (pairs < LEAST_PAIRS && !is_asked_for) {
            continue;
        }
        Attempt keys;
        attempt(detector, &detector->record->names, SYNTAX_PAIRS, &keys);
        if (keys.fits) {
            return *separator;
        }
        if (pairs >= CONVINCING_PAIRS && keys.score > best->score) {
            *best = keys;
        }
    }
    return '\0';
}

static bool holds_task(const FormatDetector *detector, Row *row) {
    const Layout *layout = detector->layout;
    layout_join_fields(layout, row, detector->options);
    Slice stamp = column_cell(layout_stamp(layout), row);
    return (ascii_is_digit(slice_first(stamp)) || layout_is_value(stamp, detector->options)) &&
           layout_is_value(column_cell(layout_length(layout), row), detector->options);
}

// A title has words between spaces too, so a header counts only if a task follows it.
static bool follows_spaced_header(FormatDetector *detector, Slice line, uint64_t number,
                                  Attempt *best) {
    Row *row = detector->tokenizer->row;
    if (detector->preamble_lines == 0) {
        return false;
    }
    Attempt header;
    log_fields_split(text_of(&detector->previous), detector->previous_line, row);
    attempt(detector, row, SYNTAX_SPACES, &header);
    size_t width = row->width;
    log_fields_split(line, number, row);
    if (header.match != MATCH_HEADER || row->width != width) {
        return false;
    }
    if (!header.fits && header.score > best->score) {
        *best = header;
    }
    return header.fits && holds_task(detector, row);
}

static bool is_spaced_task(FormatDetector *detector, Slice line, uint64_t number) {
    if (!gives_position(detector->options)) {
        return false;
    }
    Row *row = detector->tokenizer->row;
    log_fields_split(line, number, row);
    Layout positions = {0};
    Column *columns[] = {&positions.start, &positions.end, &positions.duration};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        columns[role]->present =
            column_parse_position(detector->options->columns[role], &columns[role]->index);
    }
    layout_join_fields(&positions, row, detector->options);
    Attempt fields;
    attempt(detector, row, SYNTAX_SPACES, &fields);
    log_fields_split(line, number, row);
    return fields.fits && fields.match == MATCH_DATA && holds_task(detector, row);
}

// The row holds the line as a log's, to begin with.
static bool try_general_formats(FormatDetector *detector, Slice line, uint64_t number,
                                Problem *problem) {
    Problem as_log = {0};
    bool is_log = !access_log_check_options(detector->tokenizer->row, detector->options, &as_log);
    Attempt best = {0};
    if (!try_cells(detector, line, number, &best, problem)) {
        return false;
    }
    if (detector->is_found) {
        return true;
    }
    if (is_log) {
        best.error = as_log;
    }
    char separator = try_pairs(detector, line, number, &best);
    if (separator && detector->first_pairs_line > 0) {
        return accept(detector, separator, true);
    }
    if (separator) {
        detector->first_pairs_line = number;
        best.score = score_of(MATCH_HEADER, detector->tokenizer->row);
        problem_set(&best.error, PROBLEM_INVALID, NULL,
                    "Line %" PRIu64
                    " has keys for a time and a duration, but no line near it has. If it is a "
                    "title, remove it. If it is a request, remove the lines that are none.",
                    number);
        if (!keep(&detector->first_pairs, line, problem)) {
            return false;
        }
    } else if (follows_spaced_header(detector, line, number, &best) ||
               is_spaced_task(detector, line, number)) {
        return accept(detector, ' ', true);
    }
    return add_preamble_line(detector, line, number, &best, problem);
}

static bool read_w3c_header(FormatDetector *detector, Slice names, uint64_t number,
                            Problem *problem) {
    log_fields_split(names, number, detector->tokenizer->row);
    Attempt header;
    attempt(detector, detector->tokenizer->row, SYNTAX_W3C, &header);
    if (!header.fits) {
        *problem = header.error;
        return false;
    }
    return accept(detector, ' ', false);
}

// An option that names a column overrules a pattern.
static const TraceFormat *find_pattern(FormatDetector *detector, Slice line) {
    return options_name_columns(detector->options)
               ? NULL
               : log_pattern_recognize(line, detector->tokenizer->row);
}

static bool check_signature(const FormatDetector *detector, Slice line, Problem *problem) {
    const char *signature = detector->preamble_lines < 2 ? signature_of(line) : NULL;
    if (signature) {
        return signature_explain(signature, problem);
    }
    return true;
}

bool detector_read_line(FormatDetector *detector, Slice line, uint64_t number, Problem *problem) {
    assert(!detector->is_found);
    if (!check_signature(detector, line, problem)) {
        return false;
    }
    if (slice_skip(&line, W3C_HEADER)) {
        return read_w3c_header(detector, line, number, problem);
    }
    const TraceFormat *format = find_pattern(detector, line);
    if (format) {
        return log_pattern_init_layout(detector->layout, format, detector->options, problem) &&
               accept(detector, format->separator, true);
    }
    Row *row = detector->tokenizer->row;
    log_fields_split(line, number, row);
    if (access_log_recognize(row, detector->options)) {
        return access_log_init_layout(detector->layout, row, detector->options, problem) &&
               accept(detector, ' ', true);
    }
    return row->count == 0 || try_general_formats(detector, line, number, problem);
}

bool detector_check_long_line(const FormatDetector *detector, Slice line, Problem *problem) {
    if (detector->is_found) {
        return true;
    }
    line.length = line.length < MAX_ROW_BYTES ? line.length : MAX_ROW_BYTES;
    const char *signature =
        detector->signature ? detector->signature : signature_suggested_by(line);
    if (!check_signature(detector, line, problem)) {
        return false;
    }
    if (signature) {
        return signature_explain(signature, problem);
    }
    return true;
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

// Lines that lost their ends would pass for one request with many fields.
static bool is_one_request(FormatDetector *detector, Slice line) {
    Row *row = detector->tokenizer->row;
    log_fields_split(line, 1, row);
    return row->count == 0 ||
           (access_log_recognize(row, detector->options) && !access_log_has_joined_lines(line));
}

bool detector_check_only_line(FormatDetector *detector, Slice line, Problem *problem) {
    if (is_one_request(detector, line)) {
        return true;
    }
    return detector_check_long_line(detector, line, problem) && explain_only_line(line, problem);
}

bool detector_finish(FormatDetector *detector, Problem *problem) {
    assert(!detector->is_found);
    if (detector->first_pairs_line == 0 || detector->preamble_lines > 1) {
        return explain_no_format(detector, problem);
    }
    Attempt ignored = {0};
    return accept(
        detector,
        try_pairs(detector, text_of(&detector->first_pairs), detector->first_pairs_line, &ignored),
        false);
}
