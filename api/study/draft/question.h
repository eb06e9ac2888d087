// Where do I start? Drafts a scenario from a trace, or from Spring Boot's metrics.
#ifndef STEPPOOL_API_STUDY_DRAFT_QUESTION_H
#define STEPPOOL_API_STUDY_DRAFT_QUESTION_H

#include "api/study/question.h"

extern const QuestionType QUESTION_DRAFT;

#endif
