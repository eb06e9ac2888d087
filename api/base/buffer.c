#include "api/base/buffer.h"

#include <stdio.h>

enum { FIRST_CAPACITY = 1000, INT64_LENGTH = 20 };

bool buffer_reserve(Buffer *buffer, size_t extra) {
    size_t needed = buffer->length + extra;
    if (!buffer->failed && needed > buffer->capacity) {
        needed = needed > FIRST_CAPACITY ? needed : FIRST_CAPACITY;
        buffer->failed =
            !array_grow(buffer->allocator, &buffer->bytes, &buffer->capacity, needed, 1);
    }
    return !buffer->failed;
}

// Replies are mostly numbers, and snprintf would be the largest cost of a request.
void buffer_add_int(Buffer *buffer, int64_t value) {
    char *room = buffer_room(buffer, INT64_LENGTH);
    if (!room) {
        return;
    }
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    size_t length = value < 0 ? 2 : 1;
    for (uint64_t power = 10; power <= magnitude; power *= 10) {
        length++;
    }
    buffer->length += length;
    room[0] = '-'; // or else a digit will replace it
    do {
        room[--length] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    if (buffer_reserve(buffer, length + 1)) {
        vsnprintf(buffer->bytes + buffer->length, length + 1, format, again);
        buffer->length += length;
    }
    va_end(again);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(Buffer *buffer) {
    if (!buffer_reserve(buffer, 1)) {
        return NULL;
    }
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes;
}

void buffer_free(Buffer *buffer) {
    allocator_free(buffer->allocator, buffer->bytes, buffer->capacity);
    *buffer = (Buffer){.allocator = buffer->allocator};
}
