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

// What stands between a date and its time: T, a space, a colon, ", ", " at " or Kibana's " @ ".
static inline bool skip_to_time(Slice *text) {
    if (skip_one_of(text, "Tt_:")) {
        return true;
    }
    slice_skip_byte(text, ',');
    if (!skip_one_of(text, " \t")) {
        return false;
    }
    if (!ascii_is_digit(slice_first(*text)) && !slice_skip(text, "@ ") && !slice_skip(text, "- ")) {
        slice_skip(text, "at ");
    }
    return true;
}

static bool scan_year_first(Slice *text, Date *date) {
    return scan_int(text, 4, 4, &date->year) && skip_one_of(text, "-/.") &&
           scan_int(text, 1, 2, &date->month) && skip_one_of(text, "-/.") &&
           scan_int(text, 1, 2, &date->day);
}

// Steps over one of the names, or its first three letters. Returns its place from 1, or 0.
static int scan_name(Slice *text, const char *const *names) {
    enum { SHORT_BYTES = 3 };
    for (int i = 0; names[i] && text->length > SHORT_BYTES; i++) {
        if (ascii_to_lower(text->text[0]) == names[i][0] &&
            ascii_to_lower(text->text[1]) == names[i][1] &&
            ascii_to_lower(text->text[2]) == names[i][2]) {
            *text = slice_after(*text, SHORT_BYTES);
            slice_skip(text, names[i] + SHORT_BYTES);
            return i + 1;
        }
    }
    return 0;
}

static bool scan_month_name(Slice *text, int *month) {
    static const char *const NAMES[] = {"january",  "february", "march",  "april",     "may",
                                        "june",     "july",     "august", "september", "october",
                                        "november", "december", NULL};
    *month = scan_name(text, NAMES);
    return *month > 0;
}

static void skip_weekday(Slice *text) {
    static const char *const NAMES[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday",    NULL};
    if (scan_name(text, NAMES) > 0) {
        slice_skip_byte(text, ',');
        slice_skip_byte(text, ' ');
    }
}

// As in 01/Mar/2024, 1 March 2024 or 01-Mar-2024.
static bool scan_day_and_name(Slice *text, Date *date) {
    return scan_int(text, 1, 2, &date->day) && skip_one_of(text, "/- ") &&
           scan_month_name(text, &date->month) && skip_one_of(text, "/- ") &&
           scan_int(text, 4, 4, &date->year);
}

// As in Mar 1, 2024. C's asctime and Java's Date put the year after the time.
static bool scan_name_and_day(Slice *text, Date *date) {
    enum { YEAR_BYTES = sizeof " 2024" - 1 };
    if (!scan_month_name(text, &date->month) || !slice_skip_byte(text, ' ')) {
        return false;
    }
    slice_skip_byte(text, ' ');
    if (!scan_int(text, 1, 2, &date->day)) {
        return false;
    }
    slice_skip_byte(text, ',');
    Slice year = *text;
    if (slice_skip_byte(&year, ' ') && scan_int(&year, 4, 4, &date->year)) {
        *text = year;
        return true;
    }
    if (text->length < YEAR_BYTES) {
        return false;
    }
    text->length -= YEAR_BYTES;
    year = (Slice){text->text + text->length, YEAR_BYTES};
    return slice_skip_byte(&year, ' ') && scan_int(&year, 4, 4, &date->year);
}

static bool scan_day(Slice *text, Date *date) {
    if (text->length > 4 && ascii_is_digit(text->text[0]) && ascii_is_digit(text->text[2]) &&
        ascii_is_digit(text->text[3])) {
        return scan_year_first(text, date);
    }
    if (!ascii_is_digit(slice_first(*text))) {
        skip_weekday(text);
    }
    return ascii_is_digit(slice_first(*text)) ? scan_day_and_name(text, date)
                                              : scan_name_and_day(text, date);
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

static inline bool parse_time(Slice text, Date *date, int64_t *micros) {
    return skip_to_time(&text) && scan_time_of_day(&text, date) && parse_zone(text, date) &&
           to_micros(date, micros);
}

bool date_parse(Slice text, int64_t *micros) {
    Date date = {0};
    return scan_day(&text, &date) && parse_time(text, &date, micros);
}

static bool parse_year_last(Slice text, DayOrder order, Date *date, int64_t *micros) {
    return scan_int(&text, 1, 2, order == MONTH_FIRST ? &date->month : &date->day) &&
           skip_one_of(&text, "-/.") &&
           scan_int(&text, 1, 2, order == MONTH_FIRST ? &date->day : &date->month) &&
           skip_one_of(&text, "-/.") && scan_int(&text, 4, 4, &date->year) &&
           parse_time(text, date, micros);
}

bool date_parse_year_last(Slice text, DayOrder order, int64_t *micros) {
    return order != ORDER_UNKNOWN && parse_year_last(text, order, &(Date){0}, micros);
}

DateOrders date_possible_orders(Slice text) {
    Date date = {0};
    int64_t micros;
    DateOrders orders = {.day_first = parse_year_last(text, DAY_FIRST, &date, &micros),
                         .month_first = date_parse_year_last(text, MONTH_FIRST, &micros)};
    orders.differ = date.day != date.month;
    orders.has_offset = date.zone_seconds != 0;
    return orders;
}

int64_t date_swap_day_and_month(int64_t micros) {
    const int64_t day_micros = MICROS_PER_SECOND * 24 * 3600;
    int64_t time_micros = (micros % day_micros + day_micros) % day_micros;
    time_t seconds = (micros - time_micros) / MICROS_PER_SECOND;
    struct tm parts;
    gmtime_r(&seconds, &parts);
    Date date = {.year = parts.tm_year + TM_FIRST_YEAR,
                 .month = parts.tm_mday,
                 .day = parts.tm_mon + 1,
                 .fraction_micros = time_micros};
    to_micros(&date, &micros);
    return micros;
}

bool date_is_any(Slice text) {
    int64_t micros;
    return date_may_match(text) &&
           (date_parse(text, &micros) || date_parse_year_last(text, DAY_FIRST, &micros) ||
            date_parse_year_last(text, MONTH_FIRST, &micros));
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
    {"mbBhjUW", {HOUR_MICROS * 24 * 366, "year"}},
    {"de", {HOUR_MICROS * 24 * 31, "month"}},
    {"HIklTRXr", {HOUR_MICROS * 24, "day"}},
    {"M", {HOUR_MICROS, "hour"}},
    {"", {HOUR_MICROS / 60, "minute"}},
};

#define WEEKDAYS "aAuw"

static bool has_only_weekday(const char *conversions) {
    return strpbrk(conversions, WEEKDAYS) && !strpbrk(conversions, "deDFcxjUW");
}

static Cycle cycle_of(const char *conversions) {
    if (has_only_weekday(conversions)) {
        return (Cycle){HOUR_MICROS * 24 * 7, "week"};
    }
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
    if (!strpbrk(conversions, "deDFcxj") &&
        (strchr(conversions, 'V') ||
         (strpbrk(conversions, "UW") && !strpbrk(conversions, WEEKDAYS)))) {
        return problem_invalid_option(
            problem, "timeFormat",
            "has a week's number that gives no day, so days would be laid "
            "over each other. Use %%U or %%W with a weekday, or a date.");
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
    format->day_source = has_only_weekday(conversions) ? DAY_OF_WEEK
                         : strchr(conversions, 'j')    ? DAY_OF_YEAR
                                                       : DAY_OF_MONTH;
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
    if (format->day_source != DAY_OF_MONTH) { // strptime leaves these out of the date
        int64_t days = format->day_source == DAY_OF_WEEK ? parts.tm_wday : parts.tm_yday;
        date.month = date.day = 1;
        date.fraction_micros += days * 24 * HOUR_MICROS;
    }
    return end && *end == '\0' && to_micros(&date, micros);
}
