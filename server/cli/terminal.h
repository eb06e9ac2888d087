// Text for a terminal, and the two streams that commands write to.
#ifndef STEPPOOL_SERVER_CLI_TERMINAL_H
#define STEPPOOL_SERVER_CLI_TERMINAL_H

#include "api/base/buffer.h"

enum { TERMINAL_COLUMNS = 100 };

// Call once, before any thread starts. Text is taken as UTF-8, whatever the locale.
void terminal_init(void);

// Adds the text on one line. What a terminal would obey and not show becomes a question mark.
void terminal_add_clean(Buffer *out, const char *text, size_t length);

// These two are for clean text.
size_t terminal_width(const char *text, size_t length);

// How many bytes go on a line of this width: up to a space if one fits, and never none.
size_t terminal_line_length(const char *text, size_t width);

// Adds clean text from `column` on, and a line end. Later lines begin at the same column.
void terminal_add_wrapped(Buffer *out, const char *text, size_t column);

// Whether the stream is a terminal that understands escape sequences.
bool terminal_is_interactive(int fd);

// Writes "steppool: " and one clean line to standard error. Returns false.
PRINTF_LIKE(1) bool terminal_complain(const char *format, ...);

// Writes to standard output. Returns false after saying why, as when the buffer has failed.
bool terminal_print(const Buffer *text);

#endif
