// A question, from its input to its answer. The routes and the command line drive every kind in
// the same way:
//
//   question_open
//   question_add_input     for each piece, and question_read_piece whenever question_has_piece
//   question_read_end
//   a Runner               with `type->work` as its ops and the question as its work
//   question_write_answer  or question_explain_failure
//   question_close
//
// After a call that fails, only question_close may follow. A question belongs to one thread at a
// time.
#ifndef STEPPOOL_API_STUDY_QUESTION_H
#define STEPPOOL_API_STUDY_QUESTION_H

#include "api/base/fields.h"
#include "api/study/runner.h"

typedef enum { ANSWER_JSON, ANSWER_CSV } AnswerFormat;

typedef struct QuestionType QuestionType;

// The first member of each type's own struct. The parameters and the allocator are borrowed.
typedef struct {
    const QuestionType *type;
    Allocator *allocator;
    Parameters parameters;
    AnswerFormat format;
    // Of the options that the answer's warnings name. The caller may change it. A type may turn
    // SPELLING_FLAG into SPELLING_FIELD when it reads a document that holds the settings.
    Spelling spelling;
    Buffer input; // what has not been read yet
    uint64_t input_bytes;
} Question;

struct QuestionType {
    size_t size; // of the type's own struct, which begins zeroed
    bool has_csv;
    bool (*takes_list)(const char *parameter); // optional; a list has commas between its values
    void (*init)(Question *question);
    // Optional, and quick: whether the input so far is of a kind that is read piece by piece.
    bool (*is_streamed)(Question *question);
    bool (*read_piece)(Question *question, Problem *problem);
    bool (*read_end)(Question *question, Problem *problem);
    const WorkOps *work; // NULL if reading is all the work
    bool (*explain_failure)(const Question *question, SimStatus status, Problem *problem);
    void (*write_answer)(const Question *question, Buffer *out);
    void (*destroy)(Question *question);
};

// Returns NULL when memory runs out. ANSWER_CSV needs a type that has it.
Question *question_open(const QuestionType *type, Parameters parameters, AnswerFormat format,
                        Allocator *allocator);

// These two are quick.
bool question_add_input(Question *question, const char *bytes, size_t length, Problem *problem);
bool question_has_piece(Question *question);

// These may be slow.
bool question_read_piece(Question *question, Problem *problem);
bool question_read_end(Question *question, Problem *problem);
void question_write_answer(const Question *question, Buffer *out);

// Sets the problem that a runner's failure means, and returns false.
bool question_explain_failure(const Question *question, SimStatus status, Problem *problem);

// For types whose answer can have a timeline. Returns false.
bool question_refuse_series_in_csv(Problem *problem);

// Takes NULL.
void question_close(Question *question);

#endif
