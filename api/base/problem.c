#include "api/base/problem.h"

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
}

bool problem_set(Problem *problem, ProblemCode code, const char *field, const char *format, ...) {
    begin(problem, code, field);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->detail, sizeof problem->detail, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_invalid(Problem *problem, const char *field, const char *format, ...) {
    begin(problem, PROBLEM_INVALID, field);
    size_t used = (size_t)snprintf(problem->detail, sizeof problem->detail, "%s ", problem->field);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->detail + used, sizeof problem->detail - used, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_out_of_memory(Problem *problem) {
    return problem_set(
        problem, PROBLEM_OUT_OF_CAPACITY, NULL,
        "There is not enough memory for this within --max-memory. Send less at once, "
        "delete executors, or raise the limit.");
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
    return problem_set(problem, inner.code, field, "%s%s%s", parent, reads_on ? "." : ": ",
                       inner.detail);
}

unsigned problem_status(ProblemCode code) {
    return KINDS[code].status;
}

bool problem_is_transient(ProblemCode code) {
    return code == PROBLEM_BUSY || code == PROBLEM_STORAGE_FAILED;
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
    json_end_object(out);
}
