#include "server/cli/terminal.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

typedef struct {
    size_t length;
    size_t width;
    bool is_safe;
} Character;

void terminal_init(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
}

// These change the order in which the text around them is shown.
static bool sets_direction(wchar_t c) {
    return c == 0x061C || c == 0x200E || c == 0x200F || (c >= 0x202A && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

static Character first_character(const char *text, size_t length) {
    wchar_t c;
    mbstate_t state = {0};
    size_t used = mbrtowc(&c, text, length, &state);
    if (used == 0 || used > length) {
        return (Character){1, 1, false};
    }
    bool is_safe = wcwidth(c) >= 0 && !sets_direction(c);
    return (Character){used, is_safe ? (size_t)wcwidth(c) : 1, is_safe};
}

void terminal_add_clean(Buffer *out, const char *text, size_t length) {
    for (size_t at = 0; at < length;) {
        Character c = first_character(text + at, length - at);
        buffer_add_bytes(out, c.is_safe ? text + at : "?", c.is_safe ? c.length : 1);
        at += c.length;
    }
}

size_t terminal_width(const char *text, size_t length) {
    size_t width = 0;
    for (size_t at = 0; at < length;) {
        Character c = first_character(text + at, length - at);
        width += c.width;
        at += c.length;
    }
    return width;
}

size_t terminal_line_length(const char *text, size_t width) {
    size_t at = 0;
    size_t last_space = 0;
    for (size_t used = 0; text[at];) {
        Character c = first_character(text + at, strnlen(text + at, MB_CUR_MAX));
        last_space = text[at] == ' ' ? at : last_space;
        used += c.width;
        if (used > width && at > 0) {
            return last_space > 0 ? last_space : at;
        }
        at += c.length;
    }
    return at;
}

void terminal_add_wrapped(Buffer *out, const char *text, size_t column) {
    for (;;) {
        size_t length = terminal_line_length(text, TERMINAL_COLUMNS - column);
        buffer_add_bytes(out, text, length);
        buffer_add(out, "\n");
        text += length + strspn(text + length, " ");
        if (!*text) {
            return;
        }
        buffer_printf(out, "%*s", (int)column, "");
    }
}

bool terminal_is_interactive(int fd) {
    const char *kind = getenv("TERM");
    return isatty(fd) && kind && strcmp(kind, "dumb") != 0;
}

bool terminal_complain(const char *format, ...) {
    Allocator system = allocator_system();
    Buffer raw = {.allocator = &system};
    Buffer clean = {.allocator = &system};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&raw, format, arguments);
    va_end(arguments);
    terminal_add_clean(&clean, raw.bytes, raw.length);
    const char *line = raw.failed ? NULL : buffer_string(&clean);
    fprintf(stderr, "steppool: %s\n", line ? line : "Out of memory.");
    buffer_free(&raw);
    buffer_free(&clean);
    return false;
}

bool terminal_print(const Buffer *text) {
    if (text->failed) {
        return terminal_complain("The answer does not fit in memory. Raise --max-memory.");
    }
    if ((text->length > 0 && fwrite(text->bytes, text->length, 1, stdout) != 1) ||
        fflush(stdout) != 0) {
        return terminal_complain("Cannot write to standard output: %s.", strerror(errno));
    }
    return true;
}
