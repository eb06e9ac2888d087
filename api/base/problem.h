// Errors, as RFC 9457 problem details. The detail is a message, so its formats may mark options.
#ifndef STEPPOOL_API_BASE_PROBLEM_H
#define STEPPOOL_API_BASE_PROBLEM_H

#include "api/base/message.h"

typedef enum {
    PROBLEM_NONE,
    PROBLEM_MALFORMED,
    PROBLEM_UNAUTHORIZED,
    PROBLEM_FORBIDDEN,
    PROBLEM_NOT_FOUND,
    PROBLEM_METHOD_NOT_ALLOWED,
    PROBLEM_EXECUTOR_EXISTS,
    PROBLEM_DUPLICATE_TASK_ID,
    PROBLEM_WRONG_MODEL,
    PROBLEM_VERSION_MISMATCH,
    PROBLEM_TOO_LARGE,
    PROBLEM_INVALID,
    PROBLEM_REPLAY_MISMATCH,
    PROBLEM_BUSY,
    PROBLEM_STORAGE_FAILED,
    PROBLEM_OUTCOME_UNKNOWN,
    PROBLEM_OUT_OF_CAPACITY,
} ProblemCode;

enum { PROBLEM_FIELD_SIZE = 128, PROBLEM_DETAIL_SIZE = 768, MAX_PROBLEM_CHOICES = 8 };

// One of several ways to go on. Its label lies in the detail, and its options are among the marks.
typedef struct {
    uint16_t label_start;
    uint16_t label_length;
    uint16_t first_mark;
    uint16_t mark_count;
} ProblemChoice;

// Longer text is cut. Both strings may quote users' bytes, which rendering makes safe.
typedef struct {
    ProblemCode code;
    char field[PROBLEM_FIELD_SIZE]; // empty unless one field is at fault
    char detail[PROBLEM_DETAIL_SIZE];
    int line;           // in the input, from 1; 0 if it is not known
    size_t hint_offset; // where the detail's hint begins, or 0 if it has none
    size_t mark_count;
    MessageMark marks[MAX_MESSAGE_MARKS];
    size_t choice_count;
    ProblemChoice choices[MAX_PROBLEM_CHOICES];
} Problem;

// These all return false, so that a check can end with `return problem_set(...)`.

// `field` may be NULL. The detail names the cause, and what would be right.
PRINTF_LIKE(4)
bool problem_set(Problem *problem, ProblemCode code, const char *field, const char *format, ...);

// A 422 whose detail follows the field's name: problem_invalid(p, "steps", "must be ...").
PRINTF_LIKE(3) bool problem_invalid(Problem *problem, const char *field, const char *format, ...);

// The same for an option, whose name the caller may spell.
PRINTF_LIKE(3)
bool problem_invalid_option(Problem *problem, const char *option, const char *format, ...);

// After problem_invalid: says that the field is an option. Its name must not come from the user.
bool problem_mark_option(Problem *problem);

bool problem_out_of_memory(Problem *problem);

// These add to the detail. A template is a format that takes no arguments, such as one from a
// table. It is never users' text.
PRINTF_LIKE(2) bool problem_append(Problem *problem, const char *format, ...);
bool problem_append_template(Problem *problem, const char *template);
bool problem_append_message(Problem *problem, Message message);

// Adds " LABEL: OPTIONS." and offers it as a choice, if there is room. The format marks the
// options.
PRINTF_LIKE(3)
bool problem_append_choice(Problem *problem, const char *label, const char *format, ...);

// Ends the detail with advice that problem_cause leaves out.
bool problem_append_hint(Problem *problem, const char *template);

// Places a problem inside a parent field: "taskId" within "commands[3]". The names in a document
// are no options, so they lose their marks.
PRINTF_LIKE(2) bool problem_within(Problem *problem, const char *parent_format, ...);

// Says at which line of the input the problem is, unless that is 0.
bool problem_at_line(Problem *problem, int line);

// The detail, for message_spell and message_option.
Message problem_message(const Problem *problem);

// The detail without its hint.
Message problem_cause(const Problem *problem);

unsigned problem_status(ProblemCode code);
bool problem_is_transient(ProblemCode code); // whether a retry in a moment may succeed
void problem_render(const Problem *problem, Buffer *out);

#endif
