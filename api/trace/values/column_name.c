#include "api/trace/values/column_name.h"

#include "core/base/allocator.h"

enum { MAX_NAME_BYTES = 64 };

// A known name is a stem, with an optional prefix, suffixes and a unit: task_start_time_ms.
static const char *const PREFIXES[] = {"request", "req",   "task", "job",  "event", "call", "query",
                                       "http",    "total", "time", "date", "unix",  NULL};
static const char *const SUFFIXES[] = {"timestamp", "time", "date",  "at",   "on",     "ts",
                                       "utc",       "in",   "epoch", "unix", "offset", NULL};
static const char *const LATENCIES[] = {"latency", "responsetime", NULL};
static const char *const DURATIONS[] = {
    "duration", "elapsed",  "servicetime",    "runtime",     "executiontime", "exectime", "took",
    "taken",    "walltime", "processingtime", "requesttime", "totaltime",     "dur",      NULL};
static const char *const ENDS[] = {"end",       "ended",      "finish", "finished", "complete",
                                   "completed", "completion", "stop",   "stopped",  NULL};
static const char *const STARTS[] = {"start", "started", "begin", NULL};
static const char *const PLAIN_TIMES[] = {"timestamp", "time", "datetime", "ts", NULL};
static const char *const SUBMISSIONS[] = {
    "arrival", "arrive",   "arrived",  "submit",   "submitted", "submission", "create",
    "created", "creation", "received", "enqueued", "queued",    NULL};
static const char *const FALLBACK_STARTS[] = {"date", "at", "t", "timelocal", "timeiso8601", NULL};
static const char *const STARTS_OR_DURATIONS[] = {"time", "queued", "enqueued", NULL};
static const char *const DURATION_SUFFIXES[] = {"time", "in", NULL};

// Words that make a fraction of the "seconds" after them, as in elapsedMilliSecs.
static const struct {
    const char *word;
    Unit unit;
} FRACTIONS[] = {{"milli", UNIT_MS},  {"m", UNIT_MS},       {"micro", UNIT_US}, {"u", UNIT_US},
                 {"\u00b5", UNIT_US}, {"\u03bc", UNIT_US},  {"nano", UNIT_NS},  {"n", UNIT_NS},
                 {"deci", UNIT_NONE}, {"centi", UNIT_NONE}, {"pico", UNIT_NONE}};

// Bytes outside ASCII count as letters.
static bool is_in_word(char c) {
    return ascii_is_letter(c) || ascii_is_digit(c) || (unsigned char)c >= 0x80;
}

static Slice skip_punctuation(Slice text) {
    while (text.length > 0 && !is_in_word(text.text[0])) {
        text = slice_after(text, 1);
    }
    return text;
}

static Slice drop_last_punctuation(Slice text) {
    while (text.length > 0 && !is_in_word(text.text[text.length - 1])) {
        text.length--;
    }
    return text;
}

bool column_name_equals(Slice a, Slice b) {
    for (;; a = slice_after(a, 1), b = slice_after(b, 1)) {
        a = skip_punctuation(a);
        b = skip_punctuation(b);
        if (a.length == 0 || b.length == 0 ||
            ascii_to_lower(a.text[0]) != ascii_to_lower(b.text[0])) {
            return a.length == 0 && b.length == 0;
        }
    }
}

static bool skip_any(Slice *text, const char *const *words) {
    while (*words && !slice_skip(text, *words)) {
        words++;
    }
    return *words;
}

static bool is_only(Slice text, const char *const *words) {
    while (skip_any(&text, words)) {
    }
    return text.length == 0;
}

static bool is_made_of(Slice letters, const char *const *stems, const char *const *suffixes) {
    do {
        for (const char *const *stem = stems; *stem; stem++) {
            Slice rest = letters;
            if (slice_skip(&rest, *stem) && is_only(rest, suffixes)) {
                return true;
            }
        }
    } while (skip_any(&letters, PREFIXES));
    return false;
}

static bool has_stem(Slice letters, const char *const *stems) {
    return is_made_of(letters, stems, SUFFIXES);
}

static ColumnName classify(Slice name, const char *ending, Unit unit) {
    char buffer[2 * MAX_NAME_BYTES];
    Slice letters = {buffer, 0};
    for (size_t i = 0; i < name.length; i++) {
        if (is_in_word(name.text[i])) {
            buffer[letters.length++] = name.text[i];
        }
    }
    for (; *ending; ending++) {
        buffer[letters.length++] = *ending;
    }
    bool is_latency = has_stem(letters, LATENCIES);
    bool is_submission = has_stem(letters, SUBMISSIONS);
    bool is_start = is_submission || has_stem(letters, STARTS);
    Role role = is_latency || has_stem(letters, DURATIONS)   ? ROLE_DURATION
                : has_stem(letters, ENDS)                    ? ROLE_END
                : is_start || has_stem(letters, PLAIN_TIMES) ? ROLE_START
                                                             : ROLE_NONE;
    bool is_fallback = role == ROLE_NONE && has_stem(letters, FALLBACK_STARTS);
    return (ColumnName){.role = is_fallback ? ROLE_START : role,
                        .unit = unit,
                        .is_fallback = is_fallback,
                        .is_plain_time = is_fallback || (role == ROLE_START && !is_start),
                        .is_latency = is_latency,
                        .is_submission = is_submission,
                        .may_be_duration =
                            is_made_of(letters, STARTS_OR_DURATIONS, DURATION_SUFFIXES)};
}

static bool begins_word(Slice name, size_t at) {
    char before = (char)(at > 0 ? name.text[at - 1] : ' ');
    return !is_in_word(before) ||
           (ascii_to_lower(before) == before && ascii_to_lower(name.text[at]) != name.text[at]);
}

// The unit of the "seconds" at `at`, which moves back over a word like "milli".
static Unit unit_of_seconds(Slice name, size_t *at) {
    Slice before = drop_last_punctuation((Slice){name.text, *at});
    for (size_t i = 0; i < COUNT_OF(FRACTIONS); i++) {
        size_t length = strlen(FRACTIONS[i].word);
        if (length <= before.length &&
            slice_is(slice_after(before, before.length - length), FRACTIONS[i].word) &&
            (length > 1 || begins_word(name, before.length - length))) {
            *at = before.length - length;
            return FRACTIONS[i].unit;
        }
    }
    return UNIT_S;
}

// A unit may be glued to a known name (DURATIONMS), unless it could be a plural (durations).
static ColumnName read_with_unit(Slice name, size_t at) {
    Slice word = slice_after(name, at);
    Unit unit = number_unit_named(word);
    if (unit == UNIT_NONE || (word.length == 1 && !begins_word(name, at))) {
        return (ColumnName){.role = ROLE_NONE};
    }
    if (unit == UNIT_S) {
        unit = unit_of_seconds(name, &at);
    }
    ColumnName parsed = classify((Slice){name.text, at}, "", unit);
    ColumnName timed = classify((Slice){name.text, at}, "time", unit); // as response_ms means
    if (parsed.role == ROLE_NONE && timed.role == ROLE_DURATION) {
        return timed;
    }
    parsed.unit = parsed.role != ROLE_NONE || begins_word(name, at) ? unit : UNIT_NONE;
    return parsed;
}

ColumnName column_name_parse(Slice name) {
    name = drop_last_punctuation(name);
    if (name.length > MAX_NAME_BYTES) {
        return (ColumnName){.role = ROLE_NONE};
    }
    size_t first = name.length > MAX_UNIT_BYTES ? name.length - MAX_UNIT_BYTES : 1;
    for (size_t at = first; at < name.length; at++) {
        ColumnName parsed = read_with_unit(name, at);
        // Last in a name, "min" may mean the minimum.
        if (parsed.unit != UNIT_NONE && (parsed.unit != UNIT_MIN || name.length - at > 3 ||
                                         name.text[at - 1] == '(' || name.text[at - 1] == '[')) {
            return parsed;
        }
    }
    return classify(name, "", UNIT_NONE);
}
