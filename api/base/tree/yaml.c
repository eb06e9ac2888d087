#include "api/base/tree/yaml.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <yaml.h>

#include "api/base/phrases.h"
#include "api/base/tree/path.h"

// libyaml's memory is its own, so this outlives the build, which may end with a jump.
typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; // the current one
    const char *text;
    size_t length;
    Problem *problem;
    json_t *anchors; // each name has [value, how many values it stands for]
    double values;   // so far, with aliases expanded
    double aliased_values;
    json_t *result;
    const char *optional_key;
    char path[PATH_SIZE]; // of the current value
} Reader;

static bool open_reader(Reader *reader, const char *text, size_t length) {
    reader->text = text ? text : "";
    reader->length = length;
    if (!yaml_parser_initialize(&reader->parser)) {
        return false;
    }
    yaml_parser_set_input_string(&reader->parser, (const unsigned char *)reader->text, length);
    return true;
}

static void close_reader(Reader *reader) {
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
}

static bool next_event(Reader *reader) {
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event);
}

static int current_line(const Reader *reader) {
    return (int)reader->event.start_mark.line + 1;
}

static bool explain_bytes(const Reader *reader) {
    int line = 1;
    for (size_t i = 0; i < reader->parser.problem_offset && i < reader->length; i++) {
        line += reader->text[i] == '\n';
    }
    problem_set(reader->problem, PROBLEM_MALFORMED, NULL,
                PHRASE_THE_INPUT " is not text in UTF-8 at line %d: %s. Save it as UTF-8.", line,
                reader->parser.problem);
    reader->problem->line = line;
    return false;
}

static bool explain_syntax(const Reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR) {
        return problem_out_of_memory(reader->problem);
    }
    if (parser->error == YAML_READER_ERROR) {
        return explain_bytes(reader);
    }
    Problem *problem = reader->problem;
    problem_set(problem, PROBLEM_MALFORMED, NULL,
                PHRASE_THE_INPUT " is not valid YAML or JSON at line %zu, column %zu: %s",
                parser->problem_mark.line + 1, parser->problem_mark.column + 1, parser->problem);
    problem->line = (int)parser->problem_mark.line + 1;
    if (parser->context && parser->context_mark.line != parser->problem_mark.line) {
        problem_append(problem, ", %s from line %zu", parser->context,
                       parser->context_mark.line + 1);
    }
    problem_append(problem, ".");
    if (memmem(reader->text, reader->length, "\n\t", 2)) {
        problem_append(problem, " YAML is indented with spaces, not tabs.");
    } else if (memmem(reader->text, reader->length, "\u00a0", 2)) {
        problem_append(problem,
                       " It has no-break spaces, as text from a web page may: type plain spaces.");
    } else if (reader->text[0] == '@') {
        problem_append(problem, PHRASE_SEND_FILE "%s", "");
    } else if (!memchr(reader->text, '\n', reader->length) && reader->text[0] != '{') {
        problem_append(problem, PHRASE_IF_LINE_ENDS_LOST "%s", "");
    }
    return false;
}

static bool advance(Reader *reader) {
    return next_event(reader) ? true : explain_syntax(reader);
}

// Returns NULL.
static json_t *refuse(const Reader *reader, const char *what, const char *quoted) {
    problem_set(reader->problem, PROBLEM_INVALID, NULL, "%s%s%.100s%s.", what, quoted ? " \"" : "",
                quoted ? quoted : "", quoted ? "\"" : "");
    problem_at_line(reader->problem, current_line(reader));
    return NULL;
}

static bool is_one_of(const char *text, const char *lower, const char *title, const char *upper) {
    return strcmp(text, lower) == 0 || strcmp(text, title) == 0 || strcmp(text, upper) == 0;
}

static bool is_digits(const char *text) {
    return text[0] && !text[strspn(text, "0123456789")];
}

static json_t *read_scalar(const Reader *reader) {
    const char *text = (const char *)reader->event.data.scalar.value;
    size_t length = reader->event.data.scalar.length;
    if (!reader->event.data.scalar.plain_implicit) {
        return json_stringn_nocheck(text, length);
    }
    if (length == 0 || strcmp(text, "~") == 0 || is_one_of(text, "null", "Null", "NULL")) {
        return json_null();
    }
    if (is_one_of(text, "true", "True", "TRUE") || is_one_of(text, "false", "False", "FALSE")) {
        return json_boolean(text[0] == 't' || text[0] == 'T');
    }
    // YAML's versions disagree on 010, and in [1,000] it is a second item.
    if (length > 1 && text[0] == '0' && is_digits(text)) {
        return refuse(
            reader,
            "a number starts with 0. Write numbers with no commas and no leading zeros; got", text);
    }
    char *end;
    double number = strtod(text, &end);
    bool is_decimal = end == text + length && strspn(text, "0123456789+-.eE") == length;
    return is_decimal && isfinite(number) ? json_real(number) : json_stringn_nocheck(text, length);
}

static json_t *read_value(Reader *reader, int depth);

// Reads the value at `key`, or with none at `index`. An empty one is more likely forgotten than
// meant as null.
static json_t *read_child(Reader *reader, const char *key, size_t index, int depth) {
    const yaml_event_t *event = &reader->event;
    size_t length = strlen(reader->path);
    if (key) {
        snprintf(reader->path + length, PATH_SIZE - length, "%s%s", length > 0 ? "." : "", key);
    } else {
        snprintf(reader->path + length, PATH_SIZE - length, "[%zu]", index);
    }
    bool is_empty = event->type == YAML_SCALAR_EVENT && event->data.scalar.plain_implicit &&
                    event->data.scalar.length == 0;
    bool is_optional = reader->optional_key && strcmp(reader->path, reader->optional_key) == 0;
    if (is_empty && !is_optional && !(key && is_digits(key))) {
        problem_invalid(reader->problem, reader->path, "has no value. Give one, or remove it.");
        if (key && strchr(key, ':')) {
            problem_append(reader->problem, " A colon needs a space after it.");
        }
        problem_at_line(reader->problem, current_line(reader));
        return NULL;
    }
    json_t *value = read_value(reader, depth + 1);
    reader->path[length] = '\0';
    return value;
}

static json_t *read_sequence(Reader *reader, int depth) {
    json_t *array = json_array();
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT) {
            return array;
        }
        json_t *item = read_child(reader, NULL, json_array_size(array), depth);
        if (!item) {
            return NULL;
        }
        json_array_append(array, item);
    }
    return NULL;
}

// Keys that the mapping has itself win, and so do those of an earlier mapping in a list.
static json_t *merge(Reader *reader, json_t *object) {
    json_t *merged = json_object_get(object, "<<");
    if (!merged) {
        return object;
    }
    json_object_del(object, "<<");
    size_t count = json_is_array(merged) ? json_array_size(merged) : 1;
    for (size_t i = 0; i < count; i++) {
        json_t *other = json_is_array(merged) ? json_array_get(merged, i) : merged;
        if (!json_is_object(other)) {
            return refuse(reader, "a mapping ends whose << is not a mapping or a list of them",
                          NULL);
        }
        json_object_update_missing(object, other);
    }
    return object;
}

static bool read_member(Reader *reader, json_t *object, int depth) {
    const char *text = (const char *)reader->event.data.scalar.value;
    if (reader->event.type != YAML_SCALAR_EVENT ||
        strlen(text) != reader->event.data.scalar.length) {
        return refuse(reader, "a key is not plain text", NULL);
    }
    if (json_object_get(object, text)) {
        return refuse(reader, "there is a second key named", text);
    }
    json_t *key = json_string_nocheck(text);
    json_t *value = advance(reader) ? read_child(reader, json_string_value(key), 0, depth) : NULL;
    if (!value) {
        return false;
    }
    if (json_is_null(value) && is_digits(json_string_value(key))) {
        return refuse(reader, "a comma splits a number. Write 1500 or 0.5, with no comma before",
                      json_string_value(key));
    }
    json_object_set_nocheck(object, json_string_value(key), value);
    return true;
}

static json_t *read_mapping(Reader *reader, int depth) {
    json_t *object = json_object();
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT) {
            return merge(reader, object);
        }
        if (!read_member(reader, object, depth)) {
            return NULL;
        }
    }
    return NULL;
}

// An alias shares its value, but whoever reads the tree visits it again each time.
static json_t *read_alias(Reader *reader) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    json_t *anchor = json_object_get(reader->anchors, name);
    if (!anchor) {
        return refuse(reader, "there is an alias, but no earlier anchor named", name);
    }
    double size = json_number_value(json_array_get(anchor, 1));
    reader->values += size;
    reader->aliased_values += size;
    if (reader->aliased_values > MAX_YAML_ALIASED_VALUES) {
        return refuse(reader, "the aliases pass the limit of a million values in all, with", name);
    }
    return json_array_get(anchor, 0);
}

static json_t *read_value(Reader *reader, int depth) {
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT) {
        return read_alias(reader);
    }
    if (depth > MAX_YAML_DEPTH) {
        return refuse(reader, "values are nested deeper than the limit of 64", NULL);
    }
    // All three kinds of event begin with these two members.
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && strcmp(tag, YAML_STR_TAG) != 0) {
        return refuse(reader, "there is a tag, which has no meaning here:", tag);
    }
    json_t *anchor = json_string_nocheck((const char *)event->data.scalar.anchor);
    double values_before = reader->values++;
    json_t *value = event->type == YAML_SCALAR_EVENT           ? read_scalar(reader)
                    : event->type == YAML_SEQUENCE_START_EVENT ? read_sequence(reader, depth)
                                                               : read_mapping(reader, depth);
    if (value && anchor) {
        json_object_set_nocheck(reader->anchors, json_string_value(anchor),
                                json_pack("[Of]", value, reader->values - values_before));
    }
    return value;
}

// A `---` with nothing after it begins an empty document, which does no harm.
static bool read_stream(void *context) {
    Reader *reader = context;
    reader->anchors = json_object();
    reader->result = json_null();
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT) {
            return true;
        }
        if (reader->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        int line = current_line(reader);
        json_t *value = advance(reader) ? read_value(reader, 0) : NULL;
        if (!value) {
            return false;
        }
        if (!json_is_null(value) && !json_is_null(reader->result)) {
            problem_set(reader->problem, PROBLEM_INVALID, NULL,
                        "a second document begins; give only one.");
            return problem_at_line(reader->problem, line);
        }
        reader->result = json_is_null(value) ? reader->result : value;
    }
    return false;
}

json_t *yaml_read(Document *document, const char *text, size_t length, const char *optional_key,
                  Problem *problem) {
    Reader reader = {.problem = problem, .optional_key = optional_key};
    if (!open_reader(&reader, text, length)) {
        problem_out_of_memory(problem);
        return NULL;
    }
    bool is_read = document_build(document, read_stream, &reader, problem);
    close_reader(&reader);
    return is_read ? reader.result : NULL;
}
