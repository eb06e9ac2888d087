#include "api/base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 1000, INT64_LENGTH = 20 };

bool text_reserve(Text *text, size_t extra) {
    size_t needed = text->length + extra;
    if (!text->failed && needed > text->capacity) {
        needed = needed > FIRST_CAPACITY ? needed : FIRST_CAPACITY;
        text->failed = !array_grow(text->allocator, &text->bytes, &text->capacity, needed, 1);
    }
    return !text->failed;
}

// Replies are mostly numbers, and snprintf would be the largest cost of a request.
void text_add_int(Text *text, int64_t value) {
    char *room = text_room(text, INT64_LENGTH);
    if (!room) {
        return;
    }
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    size_t length = value < 0 ? 2 : 1;
    for (uint64_t power = 10; power <= magnitude; power *= 10) {
        length++;
    }
    text->length += length;
    room[0] = '-'; // or else a digit will replace it
    do {
        room[--length] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (text_reserve(text, length + 1)) {
        va_start(arguments, format);
        vsnprintf(text->bytes + text->length, length + 1, format, arguments);
        va_end(arguments);
        text->length += length;
    }
}

const char *text_string(Text *text) {
    if (!text_reserve(text, 1)) {
        return NULL;
    }
    text->bytes[text->length] = '\0';
    return text->bytes;
}

void text_clear(Text *text) {
    deallocate(text->allocator, text->bytes, text->capacity);
    *text = (Text){.allocator = text->allocator};
}
