#include "api/trace/options.h"

#include "api/trace/trace.h"

enum {
    START_COLUMN,
    END_COLUMN,
    DURATION_COLUMN,
    TIME_UNIT,
    DURATION_UNIT,
    TIME_FORMAT,
    STAMP,
    WHERE,
    SKIP_BAD_ROWS,
    SPREAD,
    OPTION_COUNT,
};

static const char *const UNIT_CHOICES[] = {"ns", "us", "ms", "s", NULL};
static const char *const STAMP_CHOICES[] = {"START", "END", NULL};

static const Field OPTIONS[OPTION_COUNT] = {
    [START_COLUMN] = {.name = "startColumn", .type = FIELD_TEXT},
    [END_COLUMN] = {.name = "endColumn", .type = FIELD_TEXT},
    [DURATION_COLUMN] = {.name = "durationColumn", .type = FIELD_TEXT},
    [TIME_UNIT] = {.name = "timeUnit", .type = FIELD_CHOICE, .choices = UNIT_CHOICES},
    [DURATION_UNIT] = {.name = "durationUnit", .type = FIELD_CHOICE, .choices = UNIT_CHOICES},
    [TIME_FORMAT] = {.name = "timeFormat", .type = FIELD_TEXT},
    [STAMP] = {.name = "stamp", .type = FIELD_CHOICE, .choices = STAMP_CHOICES},
    [WHERE] = {.name = "where", .type = FIELD_TEXT},
    [SKIP_BAD_ROWS] = {.name = "skipBadRows", .type = FIELD_BOOLEAN},
    [SPREAD] = {.name = "spread", .type = FIELD_BOOLEAN},
};

bool trace_takes_parameter(const char *name) {
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (strcmp(name, OPTIONS[i].name) == 0) {
            return true;
        }
    }
    return false;
}

static Unit unit_of(Value value) {
    return value.given ? number_unit_named(slice_of(UNIT_CHOICES[value.choice])) : UNIT_NONE;
}

static bool read_column(const Value *values, size_t option, Slice *column, Problem *problem) {
    if (!values[option].given) {
        return true;
    }
    *column = slice_trim(slice_of(values[option].text));
    if (column->length == 0) {
        return problem_invalid_option(problem, OPTIONS[option].name,
                                      "must be a column's name, or its position from 1.");
    }
    return true;
}

static bool read_where(const char *text, TraceOptions *options, Problem *problem) {
    size_t colon = strcspn(text, ":");
    options->where_column = slice_trim((Slice){text, colon});
    if (text[colon] == '\0' || options->where_column.length == 0) {
        return problem_invalid_option(problem, "where",
                                      "must be column:value, as in {{where=label:Login}}.");
    }
    options->where_value = slice_trim(slice_of(text + colon + 1));
    if (slice_is(options->where_column, "endpoint")) {
        endpoint_name(options->where_value, options->where_endpoint);
    }
    return true;
}

bool trace_options_read(TraceOptions *options, const Parameter *parameters, size_t count,
                        Problem *problem) {
    Value values[OPTION_COUNT] = {0};
    if (count > 0 &&
        !fields_read_parameters(parameters, count, (Fields)FIELDS(OPTIONS), values, problem)) {
        return false;
    }
    options->time_unit = unit_of(values[TIME_UNIT]);
    options->duration_unit = unit_of(values[DURATION_UNIT]);
    options->has_time_format = values[TIME_FORMAT].given;
    options->skip_bad_rows = values[SKIP_BAD_ROWS].boolean;
    options->spread = !values[SPREAD].given || values[SPREAD].boolean;
    if (values[STAMP].given) {
        options->stamp = values[STAMP].choice == 0 ? STAMP_START : STAMP_END;
        if (values[START_COLUMN].given || values[END_COLUMN].given) {
            return problem_invalid_option(
                problem, "stamp",
                "cannot go with {{startColumn}} or {{endColumn}}, which say the same thing.");
        }
    }
    if (!read_column(values, START_COLUMN, &options->columns[ROLE_START], problem) ||
        !read_column(values, END_COLUMN, &options->columns[ROLE_END], problem) ||
        !read_column(values, DURATION_COLUMN, &options->columns[ROLE_DURATION], problem)) {
        return false;
    }
    if (values[WHERE].given && !read_where(values[WHERE].text, options, problem)) {
        return false;
    }
    if (options->has_time_format) {
        return date_format_init(&options->time_format, values[TIME_FORMAT].text, problem);
    }
    return true;
}

void trace_options_free(TraceOptions *options) {
    date_format_free(&options->time_format);
}
