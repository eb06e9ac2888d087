// Borrowed text, and steps to scan it.
#ifndef STEPPOOL_API_TRACE_VALUES_SLICE_H
#define STEPPOOL_API_TRACE_VALUES_SLICE_H

#include <stdbool.h>
#include <string.h>

#include "api/trace/values/ascii.h"

// Not NUL-terminated, and it may hold any byte.
typedef struct {
    const char *text;
    size_t length;
} Slice;

static inline Slice slice_of(const char *string) {
    return (Slice){string, strlen(string)};
}

static inline Slice slice_after(Slice slice, size_t count) {
    return (Slice){slice.text + count, slice.length - count};
}

// NUL when the slice is empty.
static inline char slice_first(Slice slice) {
    return (char)(slice.length > 0 ? slice.text[0] : '\0');
}

// How many digits the slice begins with.
static inline size_t slice_count_digits(Slice slice) {
    size_t count = 0;
    while (count < slice.length && ascii_is_digit(slice.text[count])) {
        count++;
    }
    return count;
}

// The index of the first `wanted` at or after `from`, or else the length.
static inline size_t slice_find(Slice slice, size_t from, char wanted) {
    const char *found = memchr(slice.text + from, wanted, slice.length - from);
    return found ? (size_t)(found - slice.text) : slice.length;
}

static inline Slice slice_trim(Slice slice) {
    while (ascii_is_blank(slice_first(slice))) {
        slice = slice_after(slice, 1);
    }
    while (slice.length > 0 && ascii_is_blank(slice.text[slice.length - 1])) {
        slice.length--;
    }
    return slice;
}

static inline bool slice_equals(Slice a, Slice b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static inline bool slice_contains(Slice slice, const char *part) {
    return memmem(slice.text, slice.length, part, strlen(part));
}

// Makes a C string of as much as fits.
static inline void slice_copy(Slice slice, char *string, size_t size) {
    size_t length = slice.length < size ? slice.length : size - 1;
    memcpy(string, slice.text, length);
    string[length] = '\0';
}

// Steps over `byte`, if the slice begins with it.
static inline bool slice_skip_byte(Slice *slice, char byte) {
    if (slice->length == 0 || slice->text[0] != byte) {
        return false;
    }
    *slice = slice_after(*slice, 1);
    return true;
}

// Steps over `word`, which is in lower case, if the slice begins with it in any case.
static inline bool slice_skip(Slice *slice, const char *word) {
    size_t i = 0;
    for (; word[i]; i++) {
        if (i == slice->length || ascii_to_lower(slice->text[i]) != word[i]) {
            return false;
        }
    }
    *slice = slice_after(*slice, i);
    return true;
}

static inline bool slice_is(Slice slice, const char *word) {
    return slice_skip(&slice, word) && slice.length == 0;
}

#endif
