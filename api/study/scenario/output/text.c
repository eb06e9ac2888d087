#include "api/study/scenario/output/text.h"

#include <stdio.h>

#include "api/study/scenario/input/reader.h"
#include "core/scenario/search/capacity.h"

ShortText text_exact(double value) {
    ShortText digits;
    ShortText number = {0};
    snprintf(digits.text, sizeof digits.text, "%.15g", value);
    size_t whole_length = strspn(digits.text, "0123456789");
    char *at = number.text;
    for (size_t i = 0; digits.text[i]; i++) {
        if (i > 0 && i < whole_length && (whole_length - i) % 3 == 0) {
            *at++ = ',';
        }
        *at++ = digits.text[i];
    }
    return number;
}

ShortText text_number(double value) {
    return text_exact(value < 100 ? capacity_round(value) : round(value));
}

static ShortText with_unit(double value, const char *unit) {
    ShortText text;
    snprintf(text.text, sizeof text.text, "%.40s%s", text_number(value).text, unit);
    return text;
}

ShortText text_percent(double fraction) {
    double percent = 100 * fraction;
    if (percent > 0 && percent < 0.01) {
        return (ShortText){"under 0.01%"};
    }
    if (percent > 99 && percent < 100) {
        return with_unit(floor(percent * 10) / 10, "%");
    }
    double scale = percent < 1 ? 100 : percent < 10 ? 10 : 1;
    return with_unit(round(percent * scale) / scale, "%");
}

ShortText text_micros(double micros) {
    return micros < SECOND_MICROS ? with_unit(micros / 1000, " ms")
                                  : with_unit(micros / SECOND_MICROS, " s");
}

ShortText text_units(const Station *station, double count) {
    static const char *const UNITS[][2] = {
        [STATION_POOL] = {" threads", " thread"},
        [STATION_RESOURCE] = {" permits", " permit"},
        [STATION_CPU] = {" cores", " core"},
    };
    return with_unit(count, UNITS[station->kind][count == 1]);
}

StationPath text_station(const Scenario *scenario, int station) {
    StationPath path;
    snprintf(path.text, sizeof path.text, "%s.%s",
             STATION_SECTIONS[scenario->stations[station].kind], scenario->stations[station].name);
    return path;
}

PRINTF_LIKE(2) static void append(LongText *text, const char *format, ...) {
    size_t used = strlen(text->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->text + used, sizeof text->text - used, format, arguments);
    va_end(arguments);
}

static const char *separator(const LongText *text, bool is_last) {
    return !text->text[0] ? "" : is_last ? " and " : ", ";
}

LongText text_stations(const Scenario *scenario, const StationSet *stations) {
    LongText text = {0};
    for (int station = station_set_next(stations, 0), next; station != NO_STATION; station = next) {
        next = station_set_next(stations, station + 1);
        append(&text, "%s%s", separator(&text, next == NO_STATION),
               text_station(scenario, station).text);
    }
    return text;
}

static void append_value(LongText *text, json_t *value);

// As flow YAML, with only the first few members.
static void append_members(LongText *text, json_t *container) {
    enum { MOST_SHOWN = 4 };
    bool is_list = json_is_array(container);
    size_t count = is_list ? json_array_size(container) : json_object_size(container);
    void *member = json_object_iter(container);
    append(text, is_list ? "[" : "{");
    for (size_t i = 0; i < count && i < MOST_SHOWN; i++) {
        append(text, "%s", i > 0 ? ", " : "");
        if (member) {
            append(text, "%s: ", json_object_iter_key(member));
        }
        append_value(text, member ? json_object_iter_value(member) : json_array_get(container, i));
        member = json_object_iter_next(container, member);
    }
    append(text, "%s%s", count > MOST_SHOWN ? ", ..." : "", is_list ? "]" : "}");
}

static void append_value(LongText *text, json_t *value) {
    if (json_is_array(value) || json_is_object(value)) {
        append_members(text, value);
    } else if (json_is_number(value)) {
        append(text, "%.15g", json_number_value(value));
    } else if (json_is_string(value)) {
        append(text, "%s", json_string_value(value));
    } else {
        append(text, "%s", json_is_null(value) ? "null" : json_is_true(value) ? "true" : "false");
    }
}

LongText text_settings(json_t *settings) {
    LongText text = {0};
    size_t left = json_object_size(settings);
    const char *path;
    json_t *value;
    json_object_foreach (settings, path, value) {
        append(&text, "%s%s=", separator(&text, --left == 0), path);
        append_value(&text, value);
    }
    return text;
}
