#include "api/trace/values/number.h"

#include <endian.h>

#include "core/base/allocator.h"

// Seventeen digits hold any time to a tenth of a microsecond.
enum { KEPT_DIGITS = 17 };

enum { MAX_EXPONENT = 1000, MAX_UNIT_WORDS = 8, MAX_POWER = 18 };

// clang-format off
static const uint64_t POWERS_OF_TEN[MAX_POWER + 1] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000,
    100000000000, 1000000000000, 10000000000000, 100000000000000, 1000000000000000,
    10000000000000000, 100000000000000000, 1000000000000000000};
// clang-format on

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

const char *number_unit_symbol(Unit unit) {
    return UNITS[unit].words[0];
}

Unit number_unit_named(Slice word) {
    char first = ascii_to_lower(slice_first(word));
    for (Unit unit = UNIT_NS; unit < COUNT_OF(UNITS); unit++) {
        for (const char *const *known = UNITS[unit].words; *known; known++) {
            if (first == **known && slice_is(word, *known)) {
                return unit;
            }
        }
    }
    return UNIT_NONE;
}

// Appends digits to the number. Those that it has no room for are dropped.
static inline size_t scan_digits(Slice *text, Decimal *number, bool in_fraction) {
    size_t kept = 0;
    for (; kept < text->length && ascii_is_digit(text->text[kept]) &&
           number->digits < POWERS_OF_TEN[KEPT_DIGITS - 1];
         kept++) {
        number->digits = number->digits * 10 + (unsigned)(text->text[kept] - '0');
    }
    size_t count = kept + slice_count_digits(slice_after(*text, kept));
    number->exponent += in_fraction ? -(int)kept : (int)(count - kept);
    *text = slice_after(*text, count);
    return count;
}

static inline bool scan_minus(Slice *text) {
    return !slice_skip_byte(text, '+') && slice_skip_byte(text, '-');
}

static inline void scan_exponent(Slice *text, Decimal *number) {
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

// As in 1,234, whose mark may separate thousands.
static inline bool may_be_group(Slice text, size_t whole, size_t fraction) {
    return fraction == 3 && whole >= 1 && whole <= 3 && text.text[0] != '0';
}

// Returns the number's length in bytes, or 0. It is built in a local, which stays in registers.
static size_t scan_decimal(Slice text, Decimal *out) {
    Slice rest = text;
    Decimal number = {.negative = scan_minus(&rest)};
    Slice digits = rest;
    size_t whole = scan_digits(&rest, &number, false);
    size_t fraction = 0;
    number.mark = slice_skip_byte(&rest, '.')   ? MARK_POINT
                  : slice_skip_byte(&rest, ',') ? MARK_COMMA
                                                : MARK_NONE;
    if (number.mark != MARK_NONE) {
        fraction = scan_digits(&rest, &number, true);
    }
    scan_exponent(&rest, &number);
    number.may_be_group = may_be_group(digits, whole, fraction) && !number.scientific;
    *out = number;
    return whole + fraction > 0 ? text.length - rest.length : 0;
}

// Adds up eight digits at once: as pairs, then fours, then all.
static inline bool read_eight_digits(const char *text, uint64_t *value) {
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, text, sizeof word);
    word = le64toh(word) ^ ('0' * each_byte);
    if ((word | (word + 6 * each_byte)) & (0xf0 * each_byte)) { // a byte is above 9
        return false;
    }
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *value = (uint32_t)(word * 10000 + (word >> 32));
    return true;
}

static inline size_t add_digits(Slice text, size_t at, uint64_t *digits) {
    for (; at < text.length && ascii_is_digit(text.text[at]); at++) {
        *digits = *digits * 10 + (uint64_t)(text.text[at] - '0');
    }
    return at;
}

// Most cells are digits with at most a point, and need none of scan_decimal's care.
static inline bool parse_plain_digits(Slice text, Decimal *number) {
    uint64_t digits = 0;
    size_t first = text.length >= 8 && read_eight_digits(text.text, &digits) ? 8 : 0;
    size_t whole = add_digits(text, first, &digits);
    if (whole == text.length) {
        *number = (Decimal){.digits = digits};
        return whole <= KEPT_DIGITS;
    }
    if (whole == 0 || text.text[whole] != '.' || text.length > KEPT_DIGITS ||
        add_digits(text, whole + 1, &digits) < text.length) {
        return false;
    }
    size_t fraction = text.length - whole - 1;
    *number = (Decimal){.digits = digits,
                        .exponent = -(int)fraction,
                        .mark = MARK_POINT,
                        .may_be_group = may_be_group(text, whole, fraction)};
    return true;
}

bool number_parse(Slice text, Decimal *number) {
    return text.length > 0 &&
           (parse_plain_digits(text, number) || scan_decimal(text, number) == text.length);
}

bool number_ungroup(Slice *text, char copy[MAX_GROUPED_BYTES], Mark *separator) {
    enum { GROUP = 3 };
    static const char *const SEPARATORS[] = {
        [MARK_NONE] = " ", [MARK_POINT] = ".", [MARK_COMMA] = ",", "'", "\u2019", "\u00a0",
        "\u202f"};
    size_t used = slice_count_digits(*text);
    if (used < 1 || used > GROUP || text->text[0] == '0' || text->length > MAX_GROUPED_BYTES) {
        return false;
    }
    Slice rest = slice_after(*text, used);
    size_t kind = 0;
    for (Slice next = rest; !slice_skip(&next, SEPARATORS[kind]);) {
        if (++kind == COUNT_OF(SEPARATORS)) {
            return false;
        }
    }
    memcpy(copy, text->text, used);
    for (Slice next = rest;
         slice_skip(&next, SEPARATORS[kind]) && slice_count_digits(next) == GROUP;
         rest = next, used += GROUP) {
        memcpy(copy + used, next.text, GROUP);
        next = slice_after(next, GROUP);
    }
    *separator = kind < MARK_COUNT ? (Mark)kind : MARK_NONE;
    if (used <= GROUP || (*separator != MARK_NONE && slice_first(rest) == SEPARATORS[kind][0])) {
        return false;
    }
    memcpy(copy + used, rest.text, rest.length);
    *text = (Slice){copy, used + rest.length};
    return true;
}

static bool skip_number(Slice *text, Decimal *number) {
    size_t length = scan_decimal(*text, number);
    *text = slice_after(*text, length);
    return length > 0;
}

// value * 10^exponent, rounded to the nearest, or UINT64_MAX if it is larger.
static inline uint64_t scale(uint64_t value, int exponent) {
    if (value == 0 || exponent < -MAX_POWER) {
        return 0;
    }
    if (exponent < 0) {
        return (value + POWERS_OF_TEN[-exponent] / 2) / POWERS_OF_TEN[-exponent];
    }
    bool overflows =
        exponent > MAX_POWER || __builtin_mul_overflow(value, POWERS_OF_TEN[exponent], &value);
    return overflows ? UINT64_MAX : value;
}

int64_t number_to_micros(const Decimal *number, Unit unit) {
    uint64_t size =
        scale(number->digits * UNITS[unit].factor, number->exponent + UNITS[unit].exponent);
    int64_t micros = size > MAX_TIME_MICROS ? MAX_TIME_MICROS + 1 : (int64_t)size;
    return number->negative ? -micros : micros;
}

Unit number_epoch_unit(const Decimal *number) {
    uint64_t ticks = number->negative ? 0 : scale(number->digits, number->exponent);
    uint64_t per_second = 1;
    for (Unit unit = UNIT_S; unit >= UNIT_NS; unit--, per_second *= 1000) {
        if (ticks <= LAST_EPOCH_SECONDS * per_second) {
            return ticks >= FIRST_EPOCH_SECONDS * per_second ? unit : UNIT_NONE;
        }
    }
    return UNIT_NONE;
}

static Unit scan_unit(Slice *text) {
    *text = slice_trim(*text);
    Slice word = {text->text, 0};
    while (word.length < text->length && !ascii_is_digit(word.text[word.length])) {
        word.length++;
    }
    *text = slice_after(*text, word.length);
    return number_unit_named(slice_trim(word));
}

// All three parts are needed, since 1:23 could be minutes or hours.
static bool parse_clock(Slice text, int64_t *micros, Decimal *last) {
    *micros = 0;
    for (Unit unit = UNIT_H; unit >= UNIT_S; unit--) {
        if (!ascii_is_digit(slice_first(text)) || !skip_number(&text, last) ||
            (unit != UNIT_S && (last->mark != MARK_NONE || !slice_skip_byte(&text, ':')))) {
            return false;
        }
        *micros += number_to_micros(last, unit);
    }
    last->may_be_group = false;
    return text.length == 0;
}

// As Python, pandas and PostgreSQL write an interval: "1 day, 0:00:01" or "0 days 00:00:01.5".
static bool parse_days(Slice text, int64_t *micros, Decimal *last) {
    Decimal days;
    if (!ascii_is_digit(slice_first(text)) || !skip_number(&text, &days) ||
        days.mark != MARK_NONE || !slice_skip(&text, " day")) {
        return false;
    }
    slice_skip(&text, "s");
    slice_skip_byte(&text, ',');
    *micros = 0;
    *last = days;
    bool is_whole = text.length == 0 || parse_clock(slice_trim(text), micros, last);
    *micros += 24 * number_to_micros(&days, UNIT_H);
    return is_whole;
}

bool number_parse_duration(Slice text, int64_t *micros, Decimal *last) {
    if (memchr(text.text, 'y', text.length)) {
        return parse_days(text, micros, last);
    }
    if (memchr(text.text, ':', text.length)) {
        return parse_clock(text, micros, last);
    }
    slice_skip(&text, "pt");
    *micros = 0;
    size_t previous = COUNT_OF(UNITS);
    do {
        Unit unit = skip_number(&text, last) && !last->negative ? scan_unit(&text) : UNIT_NONE;
        if (unit == UNIT_NONE || unit >= previous) {
            return false;
        }
        *micros += number_to_micros(last, unit);
        previous = unit;
    } while (text.length > 0);
    return true;
}

bool number_is_quantity(Slice text) {
    Decimal number;
    int64_t micros;
    return number_parse(text, &number) || number_parse_duration(text, &micros, &number);
}
