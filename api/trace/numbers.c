#include "api/trace/numbers.h"

#include "core/allocator.h"

// Seventeen digits hold any time to a tenth of a microsecond.
#define FULL_DIGITS UINT64_C(10000000000000000)

enum { MAX_EXPONENT = 1000, MAX_UNIT_WORDS = 8 };

// A unit is factor * 10^exponent microseconds.
static const struct {
    unsigned factor;
    int exponent;
    const char *words[MAX_UNIT_WORDS];
} UNITS[] = {
    [UNIT_NS] = {1, -3, {"ns", "nsec", "nanos", "nanosecond", "nanoseconds"}},
    [UNIT_US] = {1,
                 0,
                 {"us", "\u00b5s", "\u03bcs", "usec", "micros", "microsecond", "microseconds"}},
    [UNIT_MS] = {1, 3, {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"}},
    [UNIT_S] = {1, 6, {"s", "sec", "secs", "second", "seconds"}},
    [UNIT_MIN] = {6, 7, {"min", "m", "mins", "minute", "minutes"}},
    [UNIT_H] = {36, 8, {"h", "hr", "hrs", "hour", "hours"}},
};

const char *unit_symbol(Unit unit) {
    return UNITS[unit].words[0];
}

Unit unit_named(Slice word) {
    char first = to_lower(slice_first(word));
    for (Unit unit = UNIT_NS; unit < COUNT_OF(UNITS); unit++) {
        for (const char *const *known = UNITS[unit].words; *known; known++) {
            if (first == **known && slice_is(word, *known)) {
                return unit;
            }
        }
    }
    return UNIT_NONE;
}

static inline size_t scan_digits(Slice *text, Decimal *number, bool in_fraction) {
    uint64_t digits = number->digits;
    size_t count = 0;
    size_t kept = 0;
    for (; count < text->length && is_digit(text->text[count]); count++) {
        if (digits < FULL_DIGITS) {
            digits = digits * 10 + (uint64_t)(text->text[count] - '0');
            kept++;
        }
    }
    number->digits = digits;
    number->exponent += in_fraction ? -(int)kept : (int)(count - kept);
    *text = slice_after(*text, count);
    return count;
}

static inline bool scan_minus(Slice *text) {
    return !slice_skip(text, "+") && slice_skip(text, "-");
}

static void scan_exponent(Slice *text, Decimal *number) {
    Slice rest = *text;
    if (!slice_skip(&rest, "e")) {
        return;
    }
    bool negative = scan_minus(&rest);
    Decimal power = {0};
    if (scan_digits(&rest, &power, false) > 0 && power.digits <= MAX_EXPONENT) {
        number->exponent += negative ? -(int)power.digits : (int)power.digits;
        number->scientific = true;
        *text = rest;
    }
}

bool scan_decimal(Slice *text, Decimal *number) {
    *number = (Decimal){.negative = scan_minus(text)};
    bool leads_with_zero = slice_first(*text) == '0';
    size_t whole = scan_digits(text, number, false);
    size_t fraction = 0;
    char mark = slice_first(*text);
    if (mark == '.' || mark == ',') {
        *text = slice_after(*text, 1);
        fraction = scan_digits(text, number, true);
        number->mark = mark == '.' ? MARK_POINT : MARK_COMMA;
    }
    scan_exponent(text, number);
    number->may_be_group =
        fraction == 3 && whole >= 1 && whole <= 3 && !leads_with_zero && !number->scientific;
    return whole + fraction > 0;
}

int64_t decimal_micros(const Decimal *number, Unit unit) {
    uint64_t size = number->digits * UNITS[unit].factor;
    int exponent = number->exponent + UNITS[unit].exponent;
    for (; exponent > 0 && size > 0 && size <= MAX_TIME_MICROS; exponent--) {
        size *= 10;
    }
    for (; exponent < 0 && size > 0; exponent++) {
        size = (size + (exponent == -1 ? 5 : 0)) / 10;
    }
    int64_t micros = size > MAX_TIME_MICROS ? MAX_TIME_MICROS + 1 : (int64_t)size;
    return number->negative ? -micros : micros;
}

Unit epoch_unit(const Decimal *number) {
    uint64_t seconds = number->negative ? 0 : number->digits;
    int exponent = number->exponent;
    for (; exponent < 0 && seconds > 0; exponent++) {
        seconds /= 10;
    }
    for (; exponent > 0 && seconds <= UINT64_MAX / 10; exponent--) {
        seconds *= 10;
    }
    for (Unit unit = UNIT_S; exponent == 0 && unit >= UNIT_NS; unit--, seconds /= 1000) {
        if (seconds >= FIRST_EPOCH_SECONDS && seconds <= LAST_EPOCH_SECONDS) {
            return unit;
        }
    }
    return UNIT_NONE;
}

static Unit scan_unit(Slice *text) {
    *text = slice_trim(*text);
    Slice word = {text->text, 0};
    while (word.length < text->length && !is_digit(word.text[word.length])) {
        word.length++;
    }
    *text = slice_after(*text, word.length);
    return unit_named(slice_trim(word));
}

// All three parts are needed, since 1:23 could be minutes or hours.
static bool parse_clock(Slice text, int64_t *micros, Decimal *last) {
    *micros = 0;
    for (Unit unit = UNIT_H; unit >= UNIT_S; unit--) {
        if (!is_digit(slice_first(text)) || !scan_decimal(&text, last) ||
            (unit != UNIT_S && (last->mark != MARK_NONE || !slice_skip(&text, ":")))) {
            return false;
        }
        *micros += decimal_micros(last, unit);
    }
    last->may_be_group = false;
    return text.length == 0;
}

bool parse_spelled_duration(Slice text, int64_t *micros, Decimal *last) {
    if (memchr(text.text, ':', text.length)) {
        return parse_clock(text, micros, last);
    }
    slice_skip(&text, "pt");
    *micros = 0;
    size_t previous = COUNT_OF(UNITS);
    do {
        Unit unit = scan_decimal(&text, last) && !last->negative ? scan_unit(&text) : UNIT_NONE;
        if (unit == UNIT_NONE || unit >= previous) {
            return false;
        }
        *micros += decimal_micros(last, unit);
        previous = unit;
    } while (text.length > 0);
    return true;
}
