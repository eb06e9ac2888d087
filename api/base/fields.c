#include "api/base/fields.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "api/base/phrases.h"
#include "api/base/tree/nearest.h"
#include "core/executor/names.h"

enum { LIST_SIZE = 512, QUOTE_SIZE = 64 };

static void add_to_list(char list[LIST_SIZE], const char *item) {
    size_t used = strlen(list);
    snprintf(list + used, LIST_SIZE - used, "%s%s", used > 0 ? ", " : "", item);
}

static bool explain_choice(const Field *field, const char *got, Problem *problem) {
    char list[LIST_SIZE] = "";
    for (const char *const *choice = field->choices; *choice; choice++) {
        add_to_list(list, *choice);
    }
    return problem_invalid(problem, field->name, "must be one of %s; got %s.", list, got);
}

static bool explain(const Field *field, const char *got, Problem *problem) {
    static const char *const WANTED[] = {
        [FIELD_INTEGER] = "a whole number",
        [FIELD_NUMBER] = "a number",
        [FIELD_BOOLEAN] = "true or false",
        [FIELD_NAME] = "a string of 1 to 100 letters (A-Z, a-z), digits, _ or -",
        [FIELD_TEXT] = "a string",
        [FIELD_ARRAY] = "an array",
        [FIELD_OBJECT] = "an object",
        [FIELD_ANY] = "given",
    };
    if (field->type == FIELD_CHOICE) {
        return explain_choice(field, got, problem);
    }
    bool is_numeric = field->type == FIELD_INTEGER || field->type == FIELD_NUMBER;
    if (is_numeric && field->min > -MAX_EXACT_INTEGER) {
        return problem_invalid(problem, field->name, "must be %s from %.16g to %.16g; got %s.",
                               WANTED[field->type], field->min, field->max, got);
    }
    bool is_vast = is_numeric && fabs(strtod(got + (*got == '"'), NULL)) > MAX_EXACT_INTEGER;
    return problem_invalid(problem, field->name, "must be %s%s; got %s.", WANTED[field->type],
                           is_vast ? " no further from 0 than 2^53 - 1" : "", got);
}

static const char *quote_text(const char *text, char quote[QUOTE_SIZE]) {
    enum { SHOWN = 40 };
    snprintf(quote, QUOTE_SIZE, "\"%.*s%s\"", SHOWN, text, strlen(text) > SHOWN ? "..." : "");
    return quote;
}

static bool is_c_string(const json_t *json) {
    return json_is_string(json) && strlen(json_string_value(json)) == json_string_length(json);
}

static const char *describe(const json_t *json, char quote[QUOTE_SIZE]) {
    if (!json) {
        return "nothing";
    }
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        return "an object";
    case JSON_ARRAY:
        return "an array";
    case JSON_STRING:
        return is_c_string(json) ? quote_text(json_string_value(json), quote) : "a NUL character";
    case JSON_TRUE:
        return "true";
    case JSON_FALSE:
        return "false";
    case JSON_NULL:
        return "null";
    default:
        snprintf(quote, QUOTE_SIZE, "%.15g", json_number_value(json));
        return quote;
    }
}

static bool take_number(double number, const Field *field, Value *value) {
    if (!(number >= field->min && number <= field->max)) {
        return false;
    }
    if (field->type == FIELD_NUMBER) {
        value->number = number;
        return true;
    }
    value->integer = (int64_t)number;
    return (double)value->integer == number;
}

static bool take_string(const char *text, const Field *field, Value *value) {
    if (field->type != FIELD_CHOICE) {
        value->text = text;
        return field->type != FIELD_NAME || name_is_valid(text, strlen(text));
    }
    for (value->choice = 0; field->choices[value->choice]; value->choice++) {
        if (strcasecmp(text, field->choices[value->choice]) == 0) {
            return true;
        }
    }
    return false;
}

static bool take_json(json_t *json, const Field *field, Value *value) {
    switch (field->type) {
    case FIELD_INTEGER:
    case FIELD_NUMBER:
        return json_is_number(json) && take_number(json_number_value(json), field, value);
    case FIELD_BOOLEAN:
        value->boolean = json_is_true(json);
        return json_is_boolean(json);
    case FIELD_CHOICE:
    case FIELD_NAME:
    case FIELD_TEXT:
        return is_c_string(json) && take_string(json_string_value(json), field, value);
    default:
        value->json = json;
        return field->type == FIELD_ANY ||
               (field->type == FIELD_ARRAY ? json_is_array(json) : json_is_object(json));
    }
}

bool field_read_json(json_t *json, const Field *field, Value *value, Problem *problem) {
    *value = (Value){.given = json && !json_is_null(json)};
    bool valid = value->given ? take_json(json, field, value) : !field->required;
    if (!valid) {
        char quote[QUOTE_SIZE];
        return explain(field, describe(json, quote), problem);
    }
    return true;
}

// strtod alone would also take white space, hexadecimal and "nan".
static double parse_decimal(const char *text) {
    char *end;
    double number = strtod(text, &end);
    return end > text && *end == '\0' && text[strspn(text, "0123456789+-.eE")] == '\0' ? number
                                                                                       : NAN;
}

static bool take_text(const char *text, const Field *field, Value *value) {
    switch (field->type) {
    case FIELD_INTEGER:
    case FIELD_NUMBER:
        return take_number(parse_decimal(text), field, value);
    case FIELD_BOOLEAN: // a bare name is true, as in ?pretty
        value->boolean = !*text || strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
        return value->boolean || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0;
    default:
        return take_string(text, field, value);
    }
}

bool field_read_text(const char *text, const Field *field, Value *value, Problem *problem) {
    *value = (Value){.given = true};
    if (!take_text(text, field, value)) {
        char quote[QUOTE_SIZE];
        return explain(field, quote_text(text, quote), problem);
    }
    return true;
}

static size_t index_of(Fields fields, const char *name) {
    size_t i = 0;
    while (i < fields.count && strcmp(fields.items[i].name, name) != 0) {
        i++;
    }
    return i;
}

// The unknown name is the user's text, so only the known ones are marked as options.
static bool explain_unknown(const char *name, bool is_option, Fields fields, Problem *problem) {
    problem_invalid(problem, name, "is not a known ");
    problem_append_template(problem, is_option ? PHRASE_PARAMETER : "field");
    if (fields.count == 0) {
        return problem_append(problem, "; there are none here.");
    }
    problem_append(problem, "; the known ones are");
    Nearest nearest = {.typed = name};
    for (size_t i = 0; i < fields.count; i++) {
        nearest_consider(&nearest, fields.items[i].name);
        problem_append(problem, is_option ? " {{%s}}%c" : " %s%c", fields.items[i].name,
                       i + 1 < fields.count ? ',' : '.');
    }
    if (nearest.name && is_option) {
        return problem_append(problem, " Did you mean {{%s}}?", nearest.name);
    }
    return nearest_suggest(&nearest, problem);
}

static void clear_values(Fields fields, Value *values) {
    for (size_t i = 0; i < fields.count; i++) {
        values[i] = (Value){0};
    }
}

static bool check_required(Fields fields, const Value *values, Problem *problem) {
    for (size_t i = 0; i < fields.count; i++) {
        if (fields.items[i].required && !values[i].given) {
            return explain(&fields.items[i], "nothing", problem);
        }
    }
    return true;
}

bool fields_read_object(json_t *object, Fields fields, Value *values, Problem *problem) {
    if (!json_is_object(object)) {
        char quote[QUOTE_SIZE];
        return problem_set(problem, PROBLEM_INVALID, NULL, "Expected a JSON object; got %s.",
                           describe(object, quote));
    }
    clear_values(fields, values);
    const char *name;
    json_t *member;
    json_object_foreach (object, name, member) {
        size_t i = index_of(fields, name);
        if (i == fields.count) {
            return explain_unknown(name, false, fields, problem);
        }
        if (!field_read_json(member, &fields.items[i], &values[i], problem)) {
            return false;
        }
    }
    return check_required(fields, values, problem);
}

// As in ?prefix=&after= from a URL template. A blank number is more likely a mistake.
static bool is_left_blank(const Parameter *parameter, const Field *field) {
    return parameter->value[0] == '\0' &&
           (field->type == FIELD_NAME || field->type == FIELD_CHOICE);
}

bool fields_read_parameters(const Parameter *parameters, size_t count, Fields fields, Value *values,
                            Problem *problem) {
    clear_values(fields, values);
    for (const Parameter *parameter = parameters; parameter < parameters + count; parameter++) {
        size_t i = index_of(fields, parameter->name);
        if (i == fields.count) {
            return explain_unknown(parameter->name, true, fields, problem);
        }
        if (values[i].given) {
            return problem_invalid_option(problem, fields.items[i].name,
                                          "is given twice; give it once.");
        }
        if (!is_left_blank(parameter, &fields.items[i]) &&
            !field_read_text(parameter->value, &fields.items[i], &values[i], problem)) {
            return problem_mark_option(problem);
        }
    }
    if (!check_required(fields, values, problem)) {
        return problem_mark_option(problem);
    }
    return true;
}
