// Classes of ASCII characters. These ignore the locale, unlike <ctype.h>.
#ifndef STEPPOOL_API_TRACE_VALUES_ASCII_H
#define STEPPOOL_API_TRACE_VALUES_ASCII_H

#include <stdbool.h>

static inline bool ascii_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool ascii_is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline char ascii_to_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool ascii_is_letter(char c) {
    return ascii_to_lower(c) >= 'a' && ascii_to_lower(c) <= 'z';
}

static inline bool ascii_is_hex_digit(char c) {
    return ascii_is_digit(c) || (ascii_to_lower(c) >= 'a' && ascii_to_lower(c) <= 'f');
}

#endif
