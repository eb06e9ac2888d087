// Dates as microseconds since 1970. No zone means UTC, whatever TZ and the locale say.
#ifndef STEPPOOL_API_TRACE_DATES_H
#define STEPPOOL_API_TRACE_DATES_H

#include <locale.h>

#include "api/base/problem.h"
#include "api/trace/slice.h"

enum { MAX_DATE_BYTES = 100 };

// How soon a format's times repeat, as a time of day does each day. Zeroed if they have a year.
typedef struct {
    int64_t micros;
    const char *name;
} Cycle;

// A strptime format that also takes a fraction after the seconds.
typedef struct {
    char whole[MAX_DATE_BYTES + 1];
    char to_seconds[MAX_DATE_BYTES + 1]; // empty if no fraction can follow
    Cycle cycle;
    locale_t locale;
} DateFormat;

// A quick test that all of parse_date's dates pass.
static inline bool begins_like_date(Slice text) {
    return text.length >= strlen("2024-03-01") && is_digit(text.text[0]) &&
           (text.text[2] == '/' || text.text[4] == '-' || text.text[4] == '/' ||
            text.text[4] == '.');
}

// A date with a time of day, either year first or as in 25/Dec/2024:10:00:00 +0100.
bool parse_date(Slice text, int64_t *micros);

int year_of(int64_t micros);

// Whether it begins like 01/02/2024, where either number may be the month.
bool is_year_last(Slice text);

// A zeroed format may be freed too.
bool date_format_init(DateFormat *format, const char *text, Problem *problem);
void date_format_free(DateFormat *format);

bool parse_formatted_date(Slice text, const DateFormat *format, int64_t *micros);

#endif
