#include "api/base/tree/yaml_edit.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>
#include <yaml.h>

#include "api/base/json_writer.h"
#include "api/base/tree/output.h"
#include "api/base/tree/path.h"

// The deepest value on the way to a path. Positions count characters, as libyaml's do.
typedef struct {
    const char *rest; // of the path, within that value
    int line;
    size_t start;
    size_t end;
    bool is_mapping;
    bool is_flow;
    size_t key_column;  // of a mapping's keys
    size_t members_end; // 0 if it has none
} Place;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    size_t text_end; // of the last value; a block's end event lies past the comments that follow
    Place place;
} Search;

static bool next_event(Search *search) {
    yaml_event_delete(&search->event);
    return yaml_parser_parse(&search->parser, &search->event);
}

// What is left of `path` after the key or the index, or NULL if it does not begin with that.
static const char *after_segment(const char *path, const char *segment) {
    size_t length = strlen(segment);
    if (!path || strncmp(path, segment, length) != 0 || !strchr(".[", path[length])) {
        return NULL;
    }
    return path + length + (path[length] == '.');
}

static bool walk(Search *search, const char *path, int line);

static bool walk_members(Search *search, const char *path, Place *place) {
    for (size_t index = 0; next_event(search); index++) {
        const yaml_event_t *event = &search->event;
        if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
            return true;
        }
        char item[32];
        snprintf(item, sizeof item, "[%zu]", index);
        const char *rest =
            after_segment(path, place->is_mapping ? (const char *)event->data.scalar.value : item);
        int line = (int)event->start_mark.line + 1;
        place->key_column = event->start_mark.column;
        if ((place->is_mapping && !next_event(search)) || !walk(search, rest, line)) {
            return false;
        }
        place->members_end = search->text_end;
    }
    return false;
}

// Walks the current value. `path` is what is left to find in it, or NULL if it is not on the way.
static bool walk(Search *search, const char *path, int line) {
    const yaml_event_t *event = &search->event;
    Place place = {path, line, event->start_mark.index,
                   .is_mapping = event->type == YAML_MAPPING_START_EVENT};
    bool is_sequence = event->type == YAML_SEQUENCE_START_EVENT;
    place.is_flow = place.is_mapping ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                    : is_sequence    ? event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
                                     : true;
    if ((place.is_mapping || is_sequence) && !walk_members(search, path, &place)) {
        return false;
    }
    search->text_end = place.is_flow ? event->end_mark.index : search->text_end;
    place.end = search->text_end;
    if (path && !search->place.rest) {
        search->place = place;
    }
    return true;
}

// `rest` is NULL if there is no mapping, or no memory.
static Place find_place(const char *text, size_t length, const char *path) {
    Search search = {0};
    if (!yaml_parser_initialize(&search.parser)) {
        return search.place;
    }
    yaml_parser_set_input_string(&search.parser, (const unsigned char *)(text ? text : ""), length);
    while (next_event(&search) && search.event.type != YAML_STREAM_END_EVENT) {
        if (search.event.type == YAML_MAPPING_START_EVENT) {
            walk(&search, path, 0);
            break;
        }
    }
    yaml_event_delete(&search.event);
    yaml_parser_delete(&search.parser);
    return search.place;
}

int yaml_find_line(const char *text, size_t length, const char *path) {
    return find_place(text, length, path).line;
}

// libyaml does not count a byte order mark.
static size_t offset_of(const Buffer *text, size_t characters) {
    size_t offset = text->length >= 3 && memcmp(text->bytes, "\ufeff", 3) == 0 ? 3 : 0;
    for (; characters > 0 && offset < text->length; characters--) {
        while (++offset < text->length && ((unsigned char)text->bytes[offset] & 0xC0U) == 0x80) {
        }
    }
    return offset;
}

static bool needs_no_quotes(const char *text) {
    static const char WORD[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.";
    return isalpha((unsigned char)text[0]) && !text[strspn(text, WORD)] &&
           strcasecmp(text, "null") != 0 && strcasecmp(text, "true") != 0 &&
           strcasecmp(text, "false") != 0;
}

// A document in JSON stays JSON.
typedef struct {
    Buffer *out;
    bool is_json;
} Writer;

static void write_value(const Writer *writer, json_t *value);

static void write_member(const Writer *writer, const char *key, json_t *value) {
    write_value(writer, json_string_nocheck(key));
    buffer_add(writer->out, ": ");
    write_value(writer, value);
}

static void write_value(const Writer *writer, json_t *value) {
    Buffer *out = writer->out;
    if (json_is_string(value) && !writer->is_json && needs_no_quotes(json_string_value(value))) {
        buffer_add(out, json_string_value(value));
    } else if (json_is_object(value)) {
        const char *separator = "";
        const char *key;
        json_t *member;
        buffer_add(out, "{");
        json_object_foreach (value, key, member) {
            buffer_add(out, separator);
            write_member(writer, key, member);
            separator = ", ";
        }
        buffer_add(out, "}");
    } else {
        Buffer json = {.allocator = document_scratch()};
        tree_write_json(&json, NULL, value);
        buffer_add(out, buffer_string(&json));
    }
}

// A new member goes last, and in a block after the comment that may end the line.
static size_t begin_member(Buffer *out, const Buffer *text, const Place *place) {
    size_t at = offset_of(text, place->members_end ? place->members_end : place->end - 1);
    while (!place->is_flow && at < text->length && !strchr("\r\n", text->bytes[at])) {
        at++;
    }
    buffer_add_bytes(out, text->bytes, at);
    if (place->is_flow) {
        buffer_add(out, place->members_end ? ", " : "");
    } else {
        bool has_returns = memchr(text->bytes, '\r', text->length) != NULL;
        buffer_printf(out, "%s%*s", has_returns ? "\r\n" : "\n", (int)place->key_column, "");
    }
    return at;
}

void yaml_replace(Buffer *out, const Buffer *text, const char *path, json_t *root) {
    Place place = find_place(text->bytes, text->length, path);
    if (!place.rest) {
        out->failed = true;
        return;
    }
    Writer writer = {out, .is_json = text->bytes[offset_of(text, 0)] == '{' &&
                                     memchr(text->bytes, '"', text->length)};
    int found_length = (int)(place.rest - path);
    size_t resume_at = offset_of(text, place.end);
    if (place.is_mapping && *place.rest) {
        int key_length = (int)strcspn(place.rest, ".[");
        resume_at = begin_member(out, text, &place);
        write_member(&writer, document_printf("%.*s", key_length, place.rest),
                     path_get(root, document_printf("%.*s", found_length + key_length, path)));
    } else {
        size_t start = offset_of(text, place.start);
        buffer_add_bytes(out, text->bytes, start);
        buffer_add(out, place.start == place.end && !writer.is_json ? " " : "");
        found_length -= *place.rest && path[found_length - 1] == '.';
        write_value(&writer, path_get(root, document_printf("%.*s", found_length, path)));
    }
    buffer_add_bytes(out, text->bytes + resume_at, text->length - resume_at);
}
