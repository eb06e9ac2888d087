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

bool question_has_piece(Question *question) {
    const QuestionType *type = question->type;
    return type->is_streamed && type->is_streamed(question) &&
           question->input.length >= PIECE_BYTES;
}

bool question_read_piece(Question *question, Problem *problem) {
    bool is_read = question->type->read_piece(question, problem);
    question->input.length = 0;
    return is_read;
}

bool question_read_end(Question *question, Problem *problem) {
    bool is_read = question->type->read_end(question, problem);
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
