// A growable array of bytes, not NUL-terminated. Running out of memory sets `failed` and makes
// later additions do nothing, so a writer checks once, at the end.
#ifndef STEPPOOL_API_BASE_BUFFER_H
#define STEPPOOL_API_BASE_BUFFER_H

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "core/base/allocator.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
    Allocator *allocator;
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed;
} Buffer;

// Editors put this at the start of UTF-8 files.
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

// How many of these bytes are a leading byte-order mark.
static inline size_t byte_order_mark_length(const char *bytes, size_t length) {
    size_t mark_length = strlen(BYTE_ORDER_MARK);
    bool has_mark = length >= mark_length && memcmp(bytes, BYTE_ORDER_MARK, mark_length) == 0;
    return has_mark ? mark_length : 0;
}

// Makes room for `extra` more bytes.
bool buffer_reserve(Buffer *buffer, size_t extra);

// Where up to `most` more bytes can be written, or NULL. The caller then moves `length`.
static inline char *buffer_room(Buffer *buffer, size_t most) {
    bool has_room = most < buffer->capacity - buffer->length || buffer_reserve(buffer, most + 1);
    return has_room ? buffer->bytes + buffer->length : NULL;
}

static inline void buffer_add_bytes(Buffer *buffer, const char *bytes, size_t length) {
    char *room = buffer_room(buffer, length);
    if (room) {
        buffer->length += length;
        memcpy(room, bytes, length);
    }
}

static inline void buffer_add(Buffer *buffer, const char *string) {
    buffer_add_bytes(buffer, string, strlen(string));
}

void buffer_add_int(Buffer *buffer, int64_t value);
PRINTF_LIKE(2) void buffer_printf(Buffer *buffer, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buffer_vprintf(Buffer *buffer, const char *format,
                                                          va_list arguments);

// The bytes as a C string that lasts until the next change, or NULL if the buffer has failed.
const char *buffer_string(Buffer *buffer);

// Empties the buffer and gives its memory back. It can be used again.
void buffer_free(Buffer *buffer);

#endif
