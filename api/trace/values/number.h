// Parses numbers and durations. A number is kept as decimal digits and an exponent until its unit
// is known, so no digit is lost to binary floats.
#ifndef STEPPOOL_API_TRACE_VALUES_NUMBER_H
#define STEPPOOL_API_TRACE_VALUES_NUMBER_H

#include <stdint.h>

#include "api/trace/values/slice.h"

// About 285 years. Sums and differences of a few such times cannot overflow.
#define MAX_TIME_MICROS INT64_C(9000000000000000)

// Ten years: how far a time may be from the first task's.
#define MAX_STRAY_MICROS (INT64_C(3653) * 24 * 3600 * 1000000)

// The Unix times that are known by their size.
#define FIRST_EPOCH_SECONDS UINT64_C(600000000)
#define LAST_EPOCH_SECONDS UINT64_C(4200000000)

typedef enum { UNIT_NONE, UNIT_NS, UNIT_US, UNIT_MS, UNIT_S, UNIT_MIN, UNIT_H } Unit;

typedef enum { MARK_NONE, MARK_POINT, MARK_COMMA, MARK_COUNT } Mark;

// digits * 10^exponent
typedef struct {
    uint64_t digits;
    int exponent;
    bool negative;
    bool scientific;
    Mark mark;         // which was taken as the decimal mark
    bool may_be_group; // the mark could also separate thousands, as in 1,234
} Decimal;

// "ms" and so on; NULL for UNIT_NONE.
const char *number_unit_symbol(Unit unit);

// The unit that a word such as "ms" or "Seconds" stands for.
Unit number_unit_named(Slice word);

// The longest word that number_unit_named knows.
enum { MAX_UNIT_BYTES = sizeof "microseconds" - 1 };

// The whole text must be the number.
bool number_parse(Slice text, Decimal *number);

enum { MAX_GROUPED_BYTES = 64 };

// Copies a number like 1,200.50, 1.234.567 or 1 234 without its thousands separators, and with what
// follows it. `separator` is MARK_NONE for a space or an apostrophe. False if the text has none.
bool number_ungroup(Slice *text, char copy[MAX_GROUPED_BYTES], Mark *separator);

// Rounds to the nearest. Sizes past MAX_TIME_MICROS come out as one more than that.
int64_t number_to_micros(const Decimal *number, Unit unit);

// The unit that makes the number a Unix time from 1989 to 2103, if any does.
Unit number_epoch_unit(const Decimal *number);

// A duration that carries its units: 219ms, 1m 23s, PT1.5S, 0:01:23.5 or 1 day 0:00:01. `last` is
// its last number.
bool number_parse_duration(Slice text, int64_t *micros, Decimal *last);

// Whether it is a number, or a duration that carries its units.
bool number_is_quantity(Slice text);

#endif
