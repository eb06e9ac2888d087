// The table of formats. A row says how a format is known, which of its columns make a task, and
// their units. A new format is a row here, and a sample in tests/api/trace/samples/forms.
#ifndef STEPPOOL_API_TRACE_FORMATS_FORMAT_H
#define STEPPOOL_API_TRACE_FORMATS_FORMAT_H

#include "api/trace/tokenizers/row.h"
#include "api/trace/values/column_name.h"

// Which tokenizer cuts a trace, and how its columns are then found.
typedef enum {
    SYNTAX_CELLS,      // cells, by a header or by position
    SYNTAX_SPACES,     // log fields, likewise
    SYNTAX_W3C,        // log fields, by a #Fields line
    SYNTAX_PATTERN,    // log fields, by the format's pattern
    SYNTAX_ACCESS_LOG, // log fields, by searching each line
    SYNTAX_PAIRS,      // log fields, by their keys
    SYNTAX_JSON,       // JSON records at the top, by their names
    SYNTAX_SPANS,      // JSON records at any depth, of which servers' spans are tasks
} Syntax;

// Who measured the durations. All but the server count the wait in its queue too.
typedef enum { SEEN_BY_SERVER, SEEN_BY_PROXY, SEEN_BY_CLIENT } Observer;

// What a field of a pattern must look like, and what it means.
typedef enum {
    LOG_REST, // ends the pattern; any fields may follow
    LOG_SKIP, // as few fields as let the next ones match
    LOG_ANY,
    LOG_NUMBER, // or a dash
    LOG_FLAGS,  // no number
    LOG_ADDRESS,
    LOG_QUOTED,
    LOG_KEYWORD, // the format's `selector.value`
    LOG_START,
    LOG_END,
    LOG_DURATION,
    LOG_TIMERS,  // five numbers between slashes, of which the last is the duration
    LOG_STATUS,  // a number, a dash, OK or KO
    LOG_REQUEST, // in quotes
    LOG_LABEL,
} LogField;

enum { MAX_PATTERN_FIELDS = 14, MAX_FORMAT_MARKERS = 4 };

// A header or a record is of this format if it has the columns, the required names and one of any
// markers. A format with none of these takes what no other format of its syntax does.
typedef struct {
    const char *name; // as replies give it
    const char *columns[ROLE_COUNT];
    const char *required[3];
    const char *markers[MAX_FORMAT_MARKERS + 1];
    Syntax syntax;
    Unit time_unit;
    Unit duration_unit;
    Observer observer;
    const char *endpoint; // if the usual names would miss it
    const char *outcome;  // likewise
    struct {
        const char *column;
        const char *value;   // which may go on after a dot
    } selector;              // for a format in which only some rows are requests
    bool spelling_is_marker; // few others would write "timeStamp" or "response-time"
    bool has_sub_results;    // as JMeter writes them
    bool has_unanswered;     // whose duration is -1

    char separator; // of a pattern's fields

    LogField pattern[MAX_PATTERN_FIELDS];
    LogField request_mark; // a line with no such field is no request; LOG_REST if all are
    const char *opening;   // begins a line that shows the format before any request does

    const char *refusal; // a template that says what the file is, if it holds no tasks
} TraceFormat;

// For going through the table. NULL past its end.
const TraceFormat *format_at(size_t index);

// The format of a header, or of a record's names. NULL if this syntax has none that fits.
const TraceFormat *format_from_names(const Row *names, Syntax syntax);

// Whether it is a tool's own, and no general form.
static inline bool format_is_known(const TraceFormat *format) {
    return format->columns[ROLE_START] || format->columns[ROLE_END];
}

// The last format of a syntax, which takes what the others do not.
const TraceFormat *format_general(Syntax syntax);

#define W3C_HEADER "#fields:"

// What to send in place of a summary. It follows other words.
#define SEND_REQUESTS                                                                              \
    " Sizing needs a row for each request, as in an access log. With only a rate and a typical "   \
    "duration, write a workload in JSON."

#endif
