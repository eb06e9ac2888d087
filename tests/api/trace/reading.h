// Reads a whole trace, and keeps all that the reader said. The fuzzer uses it too.
#ifndef STEPPOOL_TESTS_API_TRACE_READING_H
#define STEPPOOL_TESTS_API_TRACE_READING_H

#include "api/trace/trace.h"

typedef struct {
    const char *bytes;
    size_t length;
    const char *query;  // as in "a=1&b=2", with nothing encoded; may be NULL
    size_t piece_bytes; // 0 for one piece
    uint64_t seed;
    Allocator *allocator; // NULL for the system's
} TraceInput;

// Either a problem, or the rest.
typedef struct {
    Problem problem;
    TimedTask *tasks;
    size_t count;
    char source[2048];
    char warnings[4096];
} Reading;

Reading read_trace_input(TraceInput input);
bool readings_equal(const Reading *a, const Reading *b);
void reading_free(Reading *reading);

#endif
