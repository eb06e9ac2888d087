#include "api/trace/values/date.h"

#include <assert.h>
#include <stdio.h>

#include "api/base/clock.h"
#include "api/base/phrases.h"

enum { TM_FIRST_YEAR = 1900, DAYS_BEFORE_1970 = 719162, MAX_ZONE_HOURS = 18 };

typedef struct {
    int year, month, day, hour, minute, second;
    int64_t fraction_micros;
    int64_t zone_seconds;
} Date;

// timegm would do, but it takes a process-wide lock, and turns 31 February into March.
static bool to_micros(const Date *date, int64_t *micros) {
    static const int DAYS_BEFORE[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    if (date->year < 1 || date->month < 1 || date->month > 12 || date->hour > 23 ||
        date->minute > 59 || date->second > 60) {
        return false;
    }
    bool leap = date->year % 4 == 0 && (date->year % 100 != 0 || date->year % 400 == 0);
    int month_start = DAYS_BEFORE[date->month - 1] + (leap && date->month > 2);
    int month_end = DAYS_BEFORE[date->month] + (leap && date->month >= 2);
    int years = date->year - 1;
    int64_t days = years * 365 + years / 4 - years / 100 + years / 400 - DAYS_BEFORE_1970 +
                   month_start + date->day - 1;
    int64_t seconds = ((days * 24 + date->hour) * 60 + date->minute) * 60 + date->second;
    *micros = (seconds - date->zone_seconds) * MICROS_PER_SECOND + date->fraction_micros;
    return date->day >= 1 && date->day <= month_end - month_start;
}

static inline bool scan_int(Slice *text, size_t min_digits, size_t max_digits, int *value) {
    size_t count = 0;
    int sum = 0;
    for (; count < max_digits && count < text->length && ascii_is_digit(text->text[count]);
         count++) {
        sum = sum * 10 + (text->text[count] - '0');
    }
    *value = sum;
    *text = slice_after(*text, count);
    return count >= min_digits;
}

static inline bool skip_one_of(Slice *text, const char *marks) {
    while (*marks && !slice_skip_byte(text, *marks)) {
        marks++;
    }
    return *marks;
}

// In microseconds, rounded to the nearest.
static inline int64_t scan_fraction(Slice *text) {
    static const int TENTHS_OF_MICROS[] = {1000000, 100000, 10000, 1000, 100, 10, 1};
    if (text->length < 2 || !ascii_is_digit(text->text[1]) || !skip_one_of(text, ".,")) {
        return 0;
    }
    size_t count = slice_count_digits(*text);
    int tenths = 0;
    for (size_t i = 0; i < count && i < COUNT_OF(TENTHS_OF_MICROS); i++) {
        tenths += (text->text[i] - '0') * TENTHS_OF_MICROS[i];
    }
    *text = slice_after(*text, count);
    return (tenths + 5) / 10;
}

static bool scan_year_first(Slice *text, Date *date) {
    return scan_int(text, 4, 4, &date->year) && skip_one_of(text, "-/.") &&
           scan_int(text, 1, 2, &date->month) && skip_one_of(text, "-/.") &&
           scan_int(text, 1, 2, &date->day) && skip_one_of(text, "T t_");
}

static bool scan_month_name(Slice *text, int *month) {
    static const char *const NAMES[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                        "jul", "aug", "sep", "oct", "nov", "dec"};
    for (*month = 1; *month <= 12; ++*month) {
        if (slice_skip(text, NAMES[*month - 1])) {
            return true;
        }
    }
    return false;
}

static bool scan_log_day(Slice *text, Date *date) {
    return scan_int(text, 2, 2, &date->day) && slice_skip_byte(text, '/') &&
           scan_month_name(text, &date->month) && slice_skip_byte(text, '/') &&
           scan_int(text, 4, 4, &date->year) && skip_one_of(text, ": ");
}

static bool scan_time_of_day(Slice *text, Date *date) {
    if (!scan_int(text, 1, 2, &date->hour) || !slice_skip_byte(text, ':') ||
        !scan_int(text, 2, 2, &date->minute)) {
        return false;
    }
    if (slice_skip_byte(text, ':')) {
        if (!scan_int(text, 2, 2, &date->second)) {
            return false;
        }
        date->fraction_micros = scan_fraction(text);
    }
    slice_skip_byte(text, ' ');
    bool afternoon = slice_skip(text, "pm");
    if (afternoon || slice_skip(text, "am")) {
        if (date->hour < 1 || date->hour > 12) {
            return false;
        }
        date->hour = date->hour % 12 + (afternoon ? 12 : 0);
        slice_skip_byte(text, ' ');
    }
    return true;
}

// Go adds the zone's name after the offset, and Java adds its region.
static bool is_zone_name(Slice text) {
    if (slice_skip_byte(&text, '[')) {
        return text.length > 0 && text.text[text.length - 1] == ']';
    }
    text = slice_trim(text);
    while (ascii_is_letter(slice_first(text))) {
        text = slice_after(text, 1);
    }
    return text.length == 0;
}

static bool parse_zone(Slice text, Date *date) {
    if (slice_skip(&text, "z")) {
        return text.length == 0 || slice_is(text, "[utc]");
    }
    if (!slice_skip(&text, "utc")) {
        slice_skip(&text, "gmt");
    }
    int sign = slice_first(text) == '-' ? -1 : 1;
    if (!skip_one_of(&text, "+-")) {
        return text.length == 0;
    }
    int hours;
    int minutes = 0;
    if (!scan_int(&text, 2, 2, &hours) ||
        ((slice_skip_byte(&text, ':') || ascii_is_digit(slice_first(text))) &&
         !scan_int(&text, 2, 2, &minutes))) {
        return false;
    }
    date->zone_seconds = sign * (hours * 60 + minutes) * 60;
    return hours <= MAX_ZONE_HOURS && minutes < 60 && is_zone_name(text);
}

bool date_parse(Slice text, int64_t *micros) {
    Date date = {0};
    bool as_in_logs = text.length > 2 && text.text[2] == '/';
    return (as_in_logs ? scan_log_day(&text, &date) : scan_year_first(&text, &date)) &&
           scan_time_of_day(&text, &date) && parse_zone(text, &date) && to_micros(&date, micros);
}

int date_year(int64_t micros) {
    time_t seconds = micros / MICROS_PER_SECOND;
    struct tm parts;
    return gmtime_r(&seconds, &parts)->tm_year + TM_FIRST_YEAR;
}

bool date_is_year_last(Slice text) {
    int part;
    return scan_int(&text, 1, 2, &part) && skip_one_of(&text, "-/.") &&
           scan_int(&text, 1, 2, &part) && skip_one_of(&text, "-/.") &&
           scan_int(&text, 2, 4, &part);
}

#define HOUR_MICROS (3600 * MICROS_PER_SECOND)

// The first that a format has a conversion of is its cycle, or else the last. A missing year is a
// leap year, and a missing month is January.
static const struct {
    const char *conversions;
    Cycle cycle;
} CYCLES[] = {
    {"YyDFcx", {0}},
    {"mbBh", {HOUR_MICROS * 24 * 366, "year"}},
    {"de", {HOUR_MICROS * 24 * 31, "month"}},
    {"HIklTRXr", {HOUR_MICROS * 24, "day"}},
    {"M", {HOUR_MICROS, "hour"}},
    {"", {HOUR_MICROS / 60, "minute"}},
};

static Cycle cycle_of(const char *conversions) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(CYCLES) && !strpbrk(conversions, CYCLES[i].conversions)) {
        i++;
    }
    return CYCLES[i].cycle;
}

// The letter of each conversion, with a % for one that is cut short.
static void list_conversions(const char *text, char conversions[MAX_DATE_BYTES + 1]) {
    for (const char *at = strchr(text, '%'); at; at = *at ? strchr(at + 1, '%') : NULL) {
        at += 1 + strspn(at + 1, "_-0123456789^#EO");
        if (*at != '%') {
            *conversions++ = (char)(*at ? *at : '%');
        }
    }
    *conversions = '\0';
}

// strptime reads %s in the local zone, and skips the zone that %Z names.
static bool check_conversions(const char *conversions, Problem *problem) {
    if (strpbrk(conversions, "sZ%")) {
        return problem_invalid_option(
            problem, "timeFormat",
            "cannot hold %%s, %%Z or a last %%. Give {{timeUnit}} for Unix times, %%z for an "
            "offset, and a zone's name as plain text.");
    }
    if (strpbrk(conversions, "Il") && !strchr(conversions, 'p')) {
        return problem_invalid_option(problem, "timeFormat",
                                      "has a 12-hour clock without %%p, which would lay afternoons "
                                      "over mornings. Add %%p, or use %%H for a 24-hour clock.");
    }
    return true;
}

bool date_format_init(DateFormat *format, const char *text, Problem *problem) {
    if (strlen(text) > MAX_DATE_BYTES || !strchr(text, '%')) {
        return problem_invalid_option(problem, "timeFormat",
                                      "must be a strptime format of up to %d bytes, such as "
                                      "%%d/%%m/%%Y %%H:%%M:%%S." PHRASE_ESCAPE_PERCENT,
                                      MAX_DATE_BYTES);
    }
    const char *seconds = strstr(text, "%S") ? strstr(text, "%S") : strstr(text, "%T");
    size_t head = seconds ? (size_t)(seconds - text) + 2 : 0;
    const char *tail = text + head;
    bool has_mark = *tail == '.' || *tail == ',';
    bool names_fraction = seconds && has_mark && strncmp(tail + 1, "%f", 2) == 0;
    tail += names_fraction ? strlen(".%f") : 0;
    memcpy(format->whole, text, head);
    memcpy(format->whole + head, tail, strlen(tail) + 1);
    snprintf(format->to_seconds, names_fraction || !has_mark ? head + 1 : 1, "%s", text);
    char conversions[MAX_DATE_BYTES + 1];
    list_conversions(text, conversions);
    format->cycle = cycle_of(conversions);
    format->locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!format->locale) {
        return problem_out_of_memory(problem);
    }
    return check_conversions(conversions, problem);
}

void date_format_free(DateFormat *format) {
    if (format->locale) {
        freelocale(format->locale);
    }
}

// strptime knows no fractions, so this takes one out of the text.
static int64_t cut_fraction(char *text, const DateFormat *format) {
    struct tm parts = {0};
    char *mark =
        *format->to_seconds ? strptime_l(text, format->to_seconds, &parts, format->locale) : NULL;
    if (!mark) {
        return 0;
    }
    Slice rest = slice_of(mark);
    int64_t micros = scan_fraction(&rest);
    memmove(mark, rest.text, rest.length + 1);
    return micros;
}

bool date_parse_formatted(Slice text, const DateFormat *format, int64_t *micros) {
    assert(format->locale);
    char copy[MAX_DATE_BYTES + 1];
    if (text.length > MAX_DATE_BYTES || memchr(text.text, '\0', text.length)) {
        return false;
    }
    memcpy(copy, text.text, text.length);
    copy[text.length] = '\0';
    int64_t fraction_micros = cut_fraction(copy, format);
    struct tm parts = {.tm_year = 2000 - TM_FIRST_YEAR, .tm_mday = 1}; // a leap year
    const char *end = strptime_l(copy, format->whole, &parts, format->locale);
    Date date = {.year = parts.tm_year + TM_FIRST_YEAR,
                 .month = parts.tm_mon + 1,
                 .day = parts.tm_mday,
                 .hour = parts.tm_hour,
                 .minute = parts.tm_min,
                 .second = parts.tm_sec,
                 .fraction_micros = fraction_micros,
                 .zone_seconds = parts.tm_gmtoff};
    return end && *end == '\0' && to_micros(&date, micros);
}
