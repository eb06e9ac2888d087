#include "api/base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 1000, INT64_DIGITS = 20 };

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
    char digits[INT64_DIGITS];
    char *first = digits + sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0) {
        *--first = '-';
    }
    text_add_bytes(text, first, (size_t)(digits + sizeof digits - first));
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
