// Writes JSON straight into a Buffer, which is over ten times quicker than building a tree first.
// Commas are added for the caller. `key` is NULL in an array and at the top, and is never escaped.
// The common functions are inline, so that the length of each key is known when compiling.
#ifndef STEPPOOL_API_BASE_JSON_WRITER_H
#define STEPPOOL_API_BASE_JSON_WRITER_H

#include "api/base/buffer.h"

// Writes what goes before a value; the caller then adds the value's text. After white space, a
// colon or a NUL, a value needs no comma.
static inline void json_begin_value(Buffer *out, const char *key) {
    size_t key_length = key ? strlen(key) : 0;
    char *at = buffer_room(out, key_length + strlen(",\"\":"));
    if (!at) {
        return;
    }
    int last = out->length > 0 ? (unsigned char)at[-1] : ' ';
    if (last != '{' && last != '[' && last != ':' && last > ' ') {
        *at++ = ',';
    }
    if (key) {
        *at++ = '"';
        memcpy(at, key, key_length); // NOLINT(bugprone-not-null-terminated-result): no NUL needed
        at += key_length;
        *at++ = '"';
        *at++ = ':';
    }
    out->length = (size_t)(at - out->bytes);
}

static inline void json_begin_object(Buffer *out, const char *key) {
    json_begin_value(out, key);
    buffer_add(out, "{");
}

static inline void json_end_object(Buffer *out) {
    buffer_add(out, "}");
}

static inline void json_begin_array(Buffer *out, const char *key) {
    json_begin_value(out, key);
    buffer_add(out, "[");
}

static inline void json_end_array(Buffer *out) {
    buffer_add(out, "]");
}

// Text that is JSON already.
static inline void json_write_raw(Buffer *out, const char *key, const char *json) {
    json_begin_value(out, key);
    buffer_add(out, json);
}

static inline void json_write_null(Buffer *out, const char *key) {
    json_write_raw(out, key, "null");
}

static inline void json_write_bool(Buffer *out, const char *key, bool value) {
    json_write_raw(out, key, value ? "true" : "false");
}

static inline void json_write_int(Buffer *out, const char *key, int64_t value) {
    json_begin_value(out, key);
    buffer_add_int(out, value);
}

// A validated name or a constant, which needs no escaping; null for NULL.
static inline void json_write_name(Buffer *out, const char *key, const char *value) {
    if (!value) {
        json_write_null(out, key);
        return;
    }
    json_begin_value(out, key);
    buffer_add(out, "\"");
    buffer_add(out, value);
    buffer_add(out, "\"");
}

// Up to 15 significant digits; null when it is not finite.
void json_write_real(Buffer *out, const char *key, double value);
// Any bytes: they are escaped, and what is not UTF-8 becomes U+FFFD.
void json_write_string(Buffer *out, const char *key, const char *value);
// The same for text that was built in a buffer, which is left empty. If it failed, so does `out`.
void json_write_and_free(Buffer *out, const char *key, Buffer *text);

// The length of the well-formed UTF-8 sequence at `s` (RFC 3629), or 0.
size_t utf8_length(const unsigned char *s);

// Lays out this writer's output over indented lines.
void json_indent(const Buffer *compact, Buffer *out);

#endif
