// The changes that might cure a run: other sizes, ways to fail fast, and fewer retries.
#ifndef STEPPOOL_API_STUDY_SCENARIO_QUESTIONS_CHANGES_H
#define STEPPOOL_API_STUDY_SCENARIO_QUESTIONS_CHANGES_H

#include "api/study/scenario/study.h"

// Both live in the document.
typedef struct {
    json_t *settings;
    const char *description; // an order with no full stop, such as "Raise ... to 20"
} Change;

typedef ARRAY(Change) Changes;

// Call these within document_build.
Changes changes_propose(const Variant *given);

// Whether they set no path in common, and so can be made together.
bool changes_are_compatible(const Change *a, const Change *b);
Change changes_combine(const Change *a, const Change *b);

#endif
