// Assertions about traces. Each reads its trace whole and in small pieces, which must agree.
#ifndef STEPPOOL_TESTS_API_TRACE_EXPECT_H
#define STEPPOOL_TESTS_API_TRACE_EXPECT_H

#include "tests/api/trace/reading.h"
#include "tests/support/suite.h"

typedef struct {
    const char *text;
    const char *query;
    const char *tasks; // arrival+duration in milliseconds, as in "0+12.5 1000+3"
} GoodTrace;

typedef struct {
    const char *text;
    const char *query;
    const char *field;
    const char *detail; // a part of it
} BadTrace;

// The trace must be read. The caller frees the reading.
Reading expect_reading(const char *text, const char *query);

void expect_tasks(GoodTrace trace);
void expect_refusal(BadTrace trace);
void expect_text(const char *text, const char *part);

#endif
