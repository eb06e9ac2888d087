// A growing run of bytes, not NUL-terminated. Running out of memory sets `failed` and makes later
// additions do nothing, so a writer checks once, at the end.
#ifndef STEPPOOL_API_BASE_TEXT_H
#define STEPPOOL_API_BASE_TEXT_H

#include <stdint.h>
#include <string.h>

#include "core/allocator.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
    Allocator *allocator;
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed;
} Text;

// Editors put this at the start of UTF-8 files.
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

// How many of these bytes are a leading byte-order mark.
static inline size_t byte_order_mark_length(const char *bytes, size_t length) {
    size_t mark_length = strlen(BYTE_ORDER_MARK);
    bool has_mark = length >= mark_length && memcmp(bytes, BYTE_ORDER_MARK, mark_length) == 0;
    return has_mark ? mark_length : 0;
}

// Makes room for `extra` more bytes.
bool text_reserve(Text *text, size_t extra);

// Where up to `most` more bytes can be written, or NULL. The caller then moves `length`.
static inline char *text_room(Text *text, size_t most) {
    bool has_room = most < text->capacity - text->length || text_reserve(text, most + 1);
    return has_room ? text->bytes + text->length : NULL;
}

static inline void text_add_bytes(Text *text, const char *bytes, size_t length) {
    char *room = text_room(text, length);
    if (room) {
        text->length += length;
        memcpy(room, bytes, length);
    }
}

static inline void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_add_int(Text *text, int64_t value);
PRINTF_LIKE(2) void text_printf(Text *text, const char *format, ...);

// The text as a C string that lasts until the next change, or NULL if the text has failed.
const char *text_string(Text *text);

// Empties the text and gives its memory back. It can be used again.
void text_clear(Text *text);

#endif
