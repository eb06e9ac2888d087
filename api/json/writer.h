// Writes JSON straight into a Text, which is over ten times quicker than building a tree first.
// Commas look after themselves. `key` is NULL in an array and at the top, and is never escaped.
#ifndef STEPPOOL_API_JSON_WRITER_H
#define STEPPOOL_API_JSON_WRITER_H

#include "api/base/text.h"

// Writes what goes before a value; the caller then adds the value's text. After white space or a
// NUL a value stands by itself, and needs no comma.
static inline void begin_value(Text *out, const char *key) {
    int last = out->length > 0 ? (unsigned char)out->bytes[out->length - 1] : ' ';
    if (last != '{' && last != '[' && last > ' ') {
        text_add(out, ",");
    }
    if (key) {
        text_add(out, "\"");
        text_add(out, key);
        text_add(out, "\":");
    }
}

void begin_object(Text *out, const char *key);
void end_object(Text *out);
void begin_array(Text *out, const char *key);
void end_array(Text *out);

void put_null(Text *out, const char *key);
void put_bool(Text *out, const char *key, bool value);
void put_int(Text *out, const char *key, int64_t value);
// Up to 15 significant digits; null when it is not finite.
void put_real(Text *out, const char *key, double value);
// Any bytes: they are escaped, and what is not UTF-8 becomes U+FFFD.
void put_string(Text *out, const char *key, const char *value);
// A validated name or a constant, which needs no escaping; null for NULL.
void put_name(Text *out, const char *key, const char *value);
// Text that is JSON already.
void put_json(Text *out, const char *key, const char *json);

// Lays out this writer's output over indented lines.
void indent_json(const Text *compact, Text *out);

#endif
