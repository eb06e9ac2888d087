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
    enum { DAY_OF_MONTH, DAY_OF_YEAR, DAY_OF_WEEK } day_source;
    locale_t locale;
} DateFormat;

typedef enum { ORDER_UNKNOWN, DAY_FIRST, MONTH_FIRST } DayOrder;

// The ways in which a date like 01/02/2024 10:00 can be read. If neither, it is no such date.
typedef struct {
    bool day_first;
    bool month_first;
    bool differ;     // if both
    bool has_offset; // likewise
} DateOrders;

// A quick test that all dates pass, and Unix times do not.
static inline bool date_may_match(Slice text) {
    return text.length >= strlen("1/2/2024") &&
           (!ascii_is_digit(text.text[4]) || !ascii_is_digit(text.text[2]) ||
            !ascii_is_digit(text.text[1]) || !ascii_is_digit(text.text[3]));
}

// A date with a time of day. It has its year first, or its month as an English name.
bool date_parse(Slice text, int64_t *micros);

// The same for a date in numbers whose year is last and has four digits.
bool date_parse_year_last(Slice text, DayOrder order, int64_t *micros);
DateOrders date_possible_orders(Slice text);

// What such a date would have been in the other order. It must have had no offset.
int64_t date_swap_day_and_month(int64_t micros);

// Whether it is a date of either kind.
bool date_is_any(Slice text);

// Whether it begins as the dates in logs do, such as 2024-03-01 or 01/Mar/2024.
static inline bool date_begins_as_in_logs(Slice text) {
    return text.length >= strlen("2024-03-01") && ascii_is_digit(text.text[0]) &&
           (text.text[2] == '/' || text.text[4] == '-' || text.text[4] == '/');
}

int date_year(int64_t micros);

// Whether it begins like 01/02/2024, where either number may be the month.
bool date_is_year_last(Slice text);

// A zeroed format may be freed too.
bool date_format_init(DateFormat *format, const char *text, Problem *problem);
void date_format_free(DateFormat *format);

bool date_parse_formatted(Slice text, const DateFormat *format, int64_t *micros);

#endif
