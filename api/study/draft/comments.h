// Writes comments in YAML. Whatever the text holds, it stays a comment, and is safe in a terminal.
#ifndef STEPPOOL_API_STUDY_DRAFT_COMMENTS_H
#define STEPPOOL_API_STUDY_DRAFT_COMMENTS_H

#include "api/base/buffer.h"

enum { DRAFT_LINE_WIDTH = 100 };

// Whole lines, wrapped between words. `heading` goes before the text.
void comment_write(Buffer *out, int indent, const char *heading, const char *text);

// The same as a key's value, for a remark that must be read back. The text begins with a word.
void comment_write_as_value(Buffer *out, int indent, const char *key, const char *text);

// Ends the current line, with a comment unless the text is empty.
void comment_end_line(Buffer *out, const char *text);

#endif
