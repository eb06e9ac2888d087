// Where do I start? Drafts a scenario from a trace, or from Spring Boot's metrics.
#ifndef STEPPOOL_API_STUDY_DRAFT_QUESTION_H
#define STEPPOOL_API_STUDY_DRAFT_QUESTION_H

#include "api/base/warnings.h"
#include "api/study/question.h"

extern const QuestionType QUESTION_DRAFT;

// Parts of the answer, for a QUESTION_DRAFT that is ready to write it. They last as long as it
// does.
const char *draft_answer_summary(const Question *question);
const Warnings *draft_answer_warnings(const Question *question);
void draft_answer_write_yaml(const Question *question, Buffer *out);

#endif
