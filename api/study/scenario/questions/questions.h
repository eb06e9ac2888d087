// The questions about a scenario. Their input is its YAML or JSON. The parameter `series` adds
// timelines, and each `set`, as PATH=VALUE, changes a setting first.
#ifndef STEPPOOL_API_STUDY_SCENARIO_QUESTIONS_QUESTIONS_H
#define STEPPOOL_API_STUDY_SCENARIO_QUESTIONS_QUESTIONS_H

#include "api/study/question.h"

extern const QuestionType QUESTION_RUN;
extern const QuestionType QUESTION_CAPACITY;
extern const QuestionType QUESTION_TUNE;
extern const QuestionType QUESTION_REMEDIES;
extern const QuestionType QUESTION_EDIT; // runs nothing

#endif
