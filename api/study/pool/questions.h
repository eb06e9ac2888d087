// The questions about one pool and one workload. Their input is a JSON document, or a trace with
// the settings as parameters.
#ifndef STEPPOOL_API_STUDY_POOL_QUESTIONS_H
#define STEPPOOL_API_STUDY_POOL_QUESTIONS_H

#include "api/study/question.h"

extern const QuestionType QUESTION_SIMULATE;
extern const QuestionType QUESTION_SIZE;

#endif
