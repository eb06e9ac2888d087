// The warnings of one reply. Each module finds its own in a file named warnings.c and adds them
// here. The list can then be written as JSON or as bare codes, or be read item by item.
#ifndef STEPPOOL_API_BASE_WARNINGS_H
#define STEPPOOL_API_BASE_WARNINGS_H

#include "api/base/message.h"
#include "core/pool/config.h"

typedef struct {
    const char *code; // static, such as "OVERLOADED"
    size_t detail_offset;
    size_t first_mark;
    const char *doubt; // static; NULL unless it undermines the answer
} Warning;

// Belongs to one thread at a time. When memory runs out, adding does nothing and the buffer that
// the list is written to fails, so callers check nothing.
typedef struct {
    ARRAY(Warning) list;
    Buffer details; // C strings, end to end
    ARRAY(MessageMark) marks;
    Spelling spelling; // for warnings_write_json
} Warnings;

Warnings warnings_empty(Allocator *allocator);
void warnings_free(Warnings *warnings);

// The format and its arguments make the detail: what is wrong, and what to do about it. The
// detail is a message, so the format may mark options.
PRINTF_LIKE(3) void warnings_add(Warnings *warnings, const char *code, const char *format, ...);

// These add to the detail of the last warning. A template is as for problem_append_template.
PRINTF_LIKE(2) void warnings_append(Warnings *warnings, const char *format, ...);
void warnings_append_template(Warnings *warnings, const char *template);
void warnings_append_message(Warnings *warnings, Message message);

// Says that the last warning undermines the answer. `doubt` is a clause to follow "because".
void warnings_undermine_answer(Warnings *warnings, const char *doubt);

// NULL if no warning undermines the answer.
const Warning *warnings_first_doubt(const Warnings *warnings);

// Adds the sentence "CONSEQUENCE, because DOUBT. " to a summary, if there is any doubt.
void warnings_add_doubts(const Warnings *warnings, const char *consequence, Buffer *text);

void warnings_add_all(Warnings *warnings, const Warnings *others);

// MAX_UNREACHABLE and SILENT_LOSS, which executors and simulations share.
void warnings_add_for_config(Warnings *warnings, const Config *config);

// Valid until the list changes.
const char *warnings_detail(const Warnings *warnings, size_t index);
Message warnings_message(const Warnings *warnings, size_t index);

// Writes the member "warnings", an array of {"code", "detail", "options", "underminesAnswer"}.
void warnings_write_json(const Warnings *warnings, Buffer *out);

// Writes the codes, with spaces between them.
void warnings_write_codes(const Warnings *warnings, Buffer *out);

#endif
