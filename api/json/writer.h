// Writes JSON straight into a Text, which is over ten times quicker than building a tree first.
// Commas look after themselves. `key` is NULL in an array and at the top, and is never escaped.
// The common functions are inline, so that the length of each key is known when compiling.
#ifndef STEPPOOL_API_JSON_WRITER_H
#define STEPPOOL_API_JSON_WRITER_H

#include "api/base/text.h"

// Writes what goes before a value; the caller then adds the value's text. After white space or a
// NUL a value stands by itself, and needs no comma.
static inline void begin_value(Text *out, const char *key) {
    size_t key_length = key ? strlen(key) : 0;
    char *at = text_room(out, key_length + strlen(",\"\":"));
    if (!at) {
        return;
    }
    int last = out->length > 0 ? (unsigned char)at[-1] : ' ';
    if (last != '{' && last != '[' && last > ' ') {
        *at++ = ',';
    }
    if (key) {
        *at++ = '"';
        memcpy(at, key, key_length); // NOLINT(bugprone-not-null-terminated-result): nor is a Text
        at += key_length;
        *at++ = '"';
        *at++ = ':';
    }
    out->length = (size_t)(at - out->bytes);
}

static inline void begin_object(Text *out, const char *key) {
    begin_value(out, key);
    text_add(out, "{");
}

static inline void end_object(Text *out) {
    text_add(out, "}");
}

static inline void begin_array(Text *out, const char *key) {
    begin_value(out, key);
    text_add(out, "[");
}

static inline void end_array(Text *out) {
    text_add(out, "]");
}

// Text that is JSON already.
static inline void put_json(Text *out, const char *key, const char *json) {
    begin_value(out, key);
    text_add(out, json);
}

static inline void put_null(Text *out, const char *key) {
    put_json(out, key, "null");
}

static inline void put_bool(Text *out, const char *key, bool value) {
    put_json(out, key, value ? "true" : "false");
}

static inline void put_int(Text *out, const char *key, int64_t value) {
    begin_value(out, key);
    text_add_int(out, value);
}

// A validated name or a constant, which needs no escaping; null for NULL.
static inline void put_name(Text *out, const char *key, const char *value) {
    if (!value) {
        put_null(out, key);
        return;
    }
    begin_value(out, key);
    text_add(out, "\"");
    text_add(out, value);
    text_add(out, "\"");
}

// Up to 15 significant digits; null when it is not finite.
void put_real(Text *out, const char *key, double value);
// Any bytes: they are escaped, and what is not UTF-8 becomes U+FFFD.
void put_string(Text *out, const char *key, const char *value);

// Lays out this writer's output over indented lines.
void indent_json(const Text *compact, Text *out);

#endif
