#include "api/base/problem.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "api/base/json_writer.h"

static const struct {
    unsigned status;
    const char *title;
    const char *code;
} KINDS[] = {
    [PROBLEM_MALFORMED] = {400, "Bad Request", "MALFORMED"},
    [PROBLEM_UNAUTHORIZED] = {401, "Unauthorized", "UNAUTHORIZED"},
    [PROBLEM_FORBIDDEN] = {403, "Forbidden", "FORBIDDEN"},
    [PROBLEM_NOT_FOUND] = {404, "Not Found", "NOT_FOUND"},
    [PROBLEM_METHOD_NOT_ALLOWED] = {405, "Method Not Allowed", "METHOD_NOT_ALLOWED"},
    [PROBLEM_EXECUTOR_EXISTS] = {409, "Conflict", "EXECUTOR_EXISTS"},
    [PROBLEM_DUPLICATE_TASK_ID] = {409, "Conflict", "DUPLICATE_TASK_ID"},
    [PROBLEM_WRONG_MODEL] = {409, "Conflict", "WRONG_MODEL"},
    [PROBLEM_VERSION_MISMATCH] = {412, "Precondition Failed", "VERSION_MISMATCH"},
    [PROBLEM_TOO_LARGE] = {413, "Content Too Large", "TOO_LARGE"},
    [PROBLEM_INVALID] = {422, "Unprocessable Content", "INVALID"},
    [PROBLEM_REPLAY_MISMATCH] = {500, "Internal Server Error", "REPLAY_MISMATCH"},
    [PROBLEM_BUSY] = {503, "Service Unavailable", "BUSY"},
    [PROBLEM_STORAGE_FAILED] = {503, "Service Unavailable", "STORAGE_FAILED"},
    [PROBLEM_OUTCOME_UNKNOWN] = {503, "Service Unavailable", "OUTCOME_UNKNOWN"},
    [PROBLEM_OUT_OF_CAPACITY] = {507, "Insufficient Storage", "OUT_OF_CAPACITY"},
};

static void begin(Problem *problem, ProblemCode code, const char *field) {
    problem->code = code;
    snprintf(problem->field, sizeof problem->field, "%s", field ? field : "");
    problem->detail[0] = '\0';
    problem->line = 0;
    problem->hint_offset = 0;
    problem->mark_count = 0;
    problem->choice_count = 0;
}

// A mark is dropped if its text may have been cut.
static void add_mark(Problem *problem, MessageMark mark) {
    if (problem->mark_count < MAX_MESSAGE_MARKS && mark.end < sizeof problem->detail) {
        problem->marks[problem->mark_count++] = mark;
    }
}

static void append_list(Problem *problem, const char *format, va_list arguments) {
    size_t used = strlen(problem->detail);
    ParsedFormat parsed;
    message_parse_format(&parsed, used, format, arguments);
    vsnprintf(problem->detail + used, sizeof problem->detail - used, parsed.format, arguments);
    for (size_t i = 0; i < parsed.mark_count; i++) {
        add_mark(problem, parsed.marks[i]);
    }
}

bool problem_set(Problem *problem, ProblemCode code, const char *field, const char *format, ...) {
    begin(problem, code, field);
    va_list arguments;
    va_start(arguments, format);
    append_list(problem, format, arguments);
    va_end(arguments);
    return false;
}

static void begin_invalid(Problem *problem, const char *field) {
    begin(problem, PROBLEM_INVALID, field);
    snprintf(problem->detail, sizeof problem->detail, "%s ", problem->field);
}

bool problem_invalid(Problem *problem, const char *field, const char *format, ...) {
    begin_invalid(problem, field);
    va_list arguments;
    va_start(arguments, format);
    append_list(problem, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_invalid_option(Problem *problem, const char *option, const char *format, ...) {
    begin_invalid(problem, option);
    problem_mark_option(problem);
    va_list arguments;
    va_start(arguments, format);
    append_list(problem, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_mark_option(Problem *problem) {
    uint16_t length = (uint16_t)strlen(problem->field);
    assert(length > 0 && strncmp(problem->detail, problem->field, length) == 0);
    assert(problem->mark_count == 0 || problem->marks[0].start >= length);
    if (problem->mark_count < MAX_MESSAGE_MARKS) {
        problem->mark_count++;
    }
    memmove(problem->marks + 1, problem->marks, (problem->mark_count - 1) * sizeof *problem->marks);
    problem->marks[0] = (MessageMark){.end = length, .name_end = length};
    return false;
}

bool problem_append(Problem *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_list(problem, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_append_template(Problem *problem, const char *template) {
    return problem_append(problem, template, ""); // compilers want an argument, which goes unused
}

bool problem_append_message(Problem *problem, Message message) {
    size_t used = strlen(problem->detail);
    problem_append(problem, "%.*s", (int)message.length, message.text);
    for (size_t i = 0; i < message.mark_count; i++) {
        add_mark(problem, message_move_mark(message.marks[i], used));
    }
    return false;
}

bool problem_append_choice(Problem *problem, const char *label, const char *format, ...) {
    size_t used = strlen(problem->detail);
    size_t first_mark = problem->mark_count;
    problem_append(problem, " %s: ", label);
    va_list arguments;
    va_start(arguments, format);
    append_list(problem, format, arguments);
    va_end(arguments);
    problem_append(problem, ".");
    if (problem->choice_count == MAX_PROBLEM_CHOICES || problem->mark_count == MAX_MESSAGE_MARKS ||
        strlen(problem->detail) == sizeof problem->detail - 1) {
        problem->detail[used] = '\0';
        problem->mark_count = first_mark;
        return false;
    }
    problem->choices[problem->choice_count++] =
        (ProblemChoice){(uint16_t)(used + 1), (uint16_t)strlen(label), (uint16_t)first_mark,
                        (uint16_t)(problem->mark_count - first_mark)};
    return false;
}

bool problem_append_hint(Problem *problem, const char *template) {
    assert(problem->hint_offset == 0);
    problem->hint_offset = strlen(problem->detail);
    return problem_append_template(problem, template);
}

Message problem_message(const Problem *problem) {
    return (Message){problem->detail, strlen(problem->detail), problem->marks, problem->mark_count};
}

Message problem_cause(const Problem *problem) {
    Message cause = problem_message(problem);
    if (problem->hint_offset > 0) {
        cause.length = problem->hint_offset;
    }
    while (cause.mark_count > 0 && cause.marks[cause.mark_count - 1].end > cause.length) {
        cause.mark_count--;
    }
    return cause;
}

static void unmark_options(Problem *problem) {
    size_t kept = 0;
    for (size_t i = 0; i < problem->mark_count; i++) {
        if (problem->marks[i].otherwise) {
            problem->marks[kept++] = problem->marks[i];
        }
    }
    problem->mark_count = kept;
}

bool problem_out_of_memory(Problem *problem) {
    return problem_set(
        problem, PROBLEM_OUT_OF_CAPACITY, NULL,
        "There is not enough memory for this within --max-memory. " HTTP_OR(
            "Send less at once, delete executors,", "Simulate less,") " or raise the limit.");
}

bool problem_within(Problem *problem, const char *parent_format, ...) {
    char parent[PROBLEM_FIELD_SIZE];
    va_list arguments;
    va_start(arguments, parent_format);
    vsnprintf(parent, sizeof parent, parent_format, arguments);
    va_end(arguments);

    Problem inner = *problem;
    bool has_field = inner.field[0] != '\0';
    bool reads_on = has_field && strncmp(inner.detail, inner.field, strlen(inner.field)) == 0;
    char field[2 * PROBLEM_FIELD_SIZE];
    snprintf(field, sizeof field, "%s%s%s", parent, has_field ? "." : "", inner.field);
    unmark_options(&inner);
    problem_set(problem, inner.code, field, "%s%s", parent, reads_on ? "." : ": ");
    return problem_append_message(problem, problem_message(&inner));
}

bool problem_at_line(Problem *problem, int line) {
    if (line == 0) {
        return false;
    }
    Problem inner = *problem;
    problem_set(problem, inner.code, inner.field, "At line %d, ", line);
    problem->line = line;
    return problem_append_message(problem, problem_message(&inner));
}

unsigned problem_status(ProblemCode code) {
    return KINDS[code].status;
}

bool problem_is_transient(ProblemCode code) {
    return code == PROBLEM_BUSY || code == PROBLEM_STORAGE_FAILED;
}

static void write_choices(const Problem *problem, Buffer *out) {
    json_begin_array(out, "choices");
    for (size_t i = 0; i < problem->choice_count; i++) {
        ProblemChoice choice = problem->choices[i];
        char label[PROBLEM_DETAIL_SIZE];
        snprintf(label, sizeof label, "%.*s", choice.label_length,
                 problem->detail + choice.label_start);
        Message message = problem_message(problem);
        message.marks += choice.first_mark;
        message.mark_count = choice.mark_count;
        json_begin_object(out, NULL);
        json_write_string(out, "label", label);
        message_write_options(message, out);
        json_end_object(out);
    }
    json_end_array(out);
}

void problem_render(const Problem *problem, Buffer *out) {
    json_begin_object(out, NULL);
    json_write_name(out, "title", KINDS[problem->code].title);
    json_write_int(out, "status", KINDS[problem->code].status);
    json_write_name(out, "code", KINDS[problem->code].code);
    json_write_string(out, "detail", problem->detail);
    if (problem->field[0] != '\0') {
        json_write_string(out, "field", problem->field);
    }
    if (problem->line > 0) {
        json_write_int(out, "line", problem->line);
    }
    message_write_options(problem_message(problem), out);
    if (problem->choice_count > 0) {
        write_choices(problem, out);
    }
    json_end_object(out);
}
