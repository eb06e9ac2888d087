#include "api/base/json_writer.h"

#include <math.h>

void json_write_real(Buffer *out, const char *key, double value) {
    if (!isfinite(value)) {
        json_write_null(out, key);
        return;
    }
    json_begin_value(out, key);
    buffer_printf(out, "%.15g", value);
}

size_t utf8_length(const unsigned char *s) {
    if (s[0] < 0x80) {
        return 1;
    }
    size_t length = s[0] >= 0xF0 ? 4 : s[0] >= 0xE0 ? 3 : 2;
    unsigned low = s[0] == 0xE0 ? 0xA0 : s[0] == 0xF0 ? 0x90 : 0x80;
    unsigned high = s[0] == 0xED ? 0x9F : s[0] == 0xF4 ? 0x8F : 0xBF;
    bool valid = s[0] >= 0xC2 && s[0] <= 0xF4 && s[1] >= low && s[1] <= high;
    for (size_t i = 2; valid && i < length; i++) {
        valid = (s[i] & 0xC0) == 0x80;
    }
    return valid ? length : 0;
}

void json_write_string(Buffer *out, const char *key, const char *value) {
    json_begin_value(out, key);
    buffer_add(out, "\"");
    for (size_t length; *value; value += length > 0 ? length : 1) {
        length = utf8_length((const unsigned char *)value);
        if (length == 0) {
            buffer_add(out, "\\ufffd");
        } else if (*value == '"' || *value == '\\') {
            buffer_printf(out, "\\%c", *value);
        } else if ((unsigned char)*value < ' ') {
            buffer_printf(out, "\\u%04x", (unsigned)*value);
        } else {
            buffer_add_bytes(out, value, length);
        }
    }
    buffer_add(out, "\"");
}

static void break_line(Buffer *out, int depth) {
    buffer_add(out, "\n");
    for (int i = 0; i < depth; i++) {
        buffer_add(out, "  ");
    }
}

// The length of the string literal here, or of an empty container, or else 1.
static size_t token_length(const char *at) {
    if (*at == '{' || *at == '[') {
        return at[1] == '}' || at[1] == ']' ? 2 : 1;
    }
    size_t length = 1;
    while (*at == '"' && at[length] != '"') {
        length += at[length] == '\\' ? 2 : 1;
    }
    return length + (*at == '"');
}

void json_indent(const Buffer *compact, Buffer *out) {
    int depth = 0;
    for (size_t i = 0, length; i < compact->length; i += length) {
        const char *at = compact->bytes + i;
        length = token_length(at);
        if (*at == '}' || *at == ']') {
            break_line(out, --depth);
        }
        buffer_add_bytes(out, at, length);
        if ((*at == '{' || *at == '[') && length == 1) {
            break_line(out, ++depth);
        } else if (*at == ',') {
            break_line(out, depth);
        } else if (*at == ':') {
            buffer_add(out, " ");
        }
    }
}

void json_write_and_free(Buffer *out, const char *key, Buffer *text) {
    const char *string = buffer_string(text);
    if (string) {
        json_write_string(out, key, string);
    } else {
        out->failed = true;
    }
    buffer_free(text);
}
