// Chooses which of a table's columns hold a task's start, end and duration.
#ifndef STEPPOOL_API_TRACE_CHOICE_H
#define STEPPOOL_API_TRACE_CHOICE_H

#include "api/trace/column.h"
#include "api/trace/tools.h"

// How much a row looks like the first of a table.
typedef enum {
    FIT_NONE,
    FIT_HALF,   // it names a time or a duration
    FIT_HEADER, // it names both
    FIT_DATA,   // it holds both, at the positions that the options give
} Fit;

// Ready when zeroed but for the first two members.
typedef struct {
    const Row *row;
    const TraceOptions *options;
    const Tool *tool; // or NULL
    Fit fit;
    Column columns[ROLE_COUNT];
    Column rivals[ROLE_COUNT]; // a second column that is as likely
    Column spare_end;          // these two are as in a Layout
    Column other_time;
} Choice;

// Sets `fit` even when it fails.
bool choose_columns(Choice *choice, Problem *problem);

// Says that the row lacks the column that an option gives. Returns false.
bool explain_absent_column(const Row *row, const char *option, Slice given, Problem *problem);

#endif
