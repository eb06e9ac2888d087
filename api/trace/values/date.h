// Parses dates into microseconds since 1970. Dates that can be read in only one way need no format;
// others need the user's strptime format. No zone means UTC, whatever TZ and the locale say.
#ifndef STEPPOOL_API_TRACE_VALUES_DATE_H
#define STEPPOOL_API_TRACE_VALUES_DATE_H

#include <locale.h>

#include "api/base/problem.h"
#include "api/trace/values/slice.h"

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

// A quick test that all of date_parse's dates pass.
static inline bool date_may_match(Slice text) {
    return text.length >= strlen("2024-03-01") && ascii_is_digit(text.text[0]) &&
           (text.text[2] == '/' || text.text[4] == '-' || text.text[4] == '/' ||
            text.text[4] == '.');
}

// A date with a time of day, either year first or as in 25/Dec/2024:10:00:00 +0100.
bool date_parse(Slice text, int64_t *micros);

int date_year(int64_t micros);

// Whether it begins like 01/02/2024, where either number may be the month.
bool date_is_year_last(Slice text);

// A zeroed format may be freed too.
bool date_format_init(DateFormat *format, const char *text, Problem *problem);
void date_format_free(DateFormat *format);

bool date_parse_formatted(Slice text, const DateFormat *format, int64_t *micros);

#endif
