#include "api/study/question.h"

#include <assert.h>

#include "api/base/document.h"
#include "api/base/phrases.h"
#include "api/trace/trace.h"

enum { PIECE_BYTES = 1 << 20 };

Question *question_open(const QuestionType *type, Parameters parameters, AnswerFormat format,
                        Allocator *allocator) {
    assert(format != ANSWER_CSV || type->has_csv);
    Question *question = allocator_alloc(allocator, type->size);
    if (!question) {
        return NULL;
    }
    *question = (Question){type, allocator, parameters, format, .input.allocator = allocator};
    type->init(question);
    return question;
}

bool question_add_input(Question *question, const char *bytes, size_t length, Problem *problem) {
    question->input_bytes += length;
    if (question->input_bytes > MAX_TRACE_BYTES) {
        return problem_set(
            problem, PROBLEM_TOO_LARGE, NULL,
            "The trace is over the limit of 2 GiB. Send a shorter period, or fewer columns.");
    }
    if (question->input.length + length > MAX_JSON_BYTES) {
        return document_refuse_size(MAX_JSON_BYTES, problem);
    }
    buffer_add_bytes(&question->input, bytes, length);
    if (question->input.failed) {
        return problem_out_of_memory(problem);
    }
    return true;
}

static bool begins_with_quote(const Question *question) {
    const Buffer *input = &question->input;
    return input->length == question->input_bytes && input->length > 0 && input->bytes[0] == '"';
}

bool question_has_piece(Question *question) {
    const Buffer *input = &question->input;
    if (!question->type->is_streamed || input->length < PIECE_BYTES) {
        return false;
    }
    // A table's first cell may be quoted too, but a JSON string has no line break in it.
    bool may_be_string = begins_with_quote(question) && !memchr(input->bytes, '\n', PIECE_BYTES) &&
                         !memchr(input->bytes, '\r', PIECE_BYTES);
    return !may_be_string && question->type->is_streamed(question);
}

// A generated client sends text as one JSON string. Other input is left as it is.
static bool unwrap_json_string(Question *question, Problem *problem) {
    Buffer *input = &question->input;
    Document document = {.allocator = question->allocator};
    Problem fault = {0};
    if (document_parse(&document, input->bytes, input->length, &fault)) {
        question->input_bytes = input->length = json_string_length(document.root); // never longer
        memcpy(input->bytes, json_string_value(document.root), input->length);
    }
    document_free(&document);
    if (fault.code && fault.code != PROBLEM_MALFORMED) {
        *problem = fault;
        return false;
    }
    return true;
}

bool question_read_piece(Question *question, Problem *problem) {
    bool is_read = question->type->read_piece(question, problem);
    question->input.length = 0;
    return is_read;
}

bool question_read_end(Question *question, Problem *problem) {
    bool is_read = (!begins_with_quote(question) || unwrap_json_string(question, problem)) &&
                   question->type->read_end(question, problem);
    buffer_free(&question->input);
    return is_read;
}

void question_write_answer(const Question *question, Buffer *out) {
    question->type->write_answer(question, out);
}

bool question_explain_failure(const Question *question, SimStatus status, Problem *problem) {
    assert(status != SIM_FINISHED && status != SIM_UNFINISHED);
    return question->type->explain_failure(question, status, problem);
}

bool question_refuse_series_in_csv(Problem *problem) {
    return problem_invalid_option(
        problem, "series",
        "does not fit in CSV, which has one row a run. Leave it out, or " HTTP_OR("accept JSON.",
                                                                                  "ask for JSON."));
}

void question_close(Question *question) {
    if (!question) {
        return;
    }
    question->type->destroy(question);
    buffer_free(&question->input);
    allocator_free(question->allocator, question, question->type->size);
}
