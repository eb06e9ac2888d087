// JMeter writes some work twice: as a parent's row, and as the rows of the requests within it. The
// parent is a transaction controller, or a sampler that followed redirects or fetched a page's
// resources. A thread does one thing at a time, so its row before shows which rows those are.
#ifndef STEPPOOL_API_TRACE_FORMATS_JMETER_H
#define STEPPOOL_API_TRACE_FORMATS_JMETER_H

#include "api/trace/formats/layout.h"

// The last row of one of JMeter's threads.
typedef struct {
    int64_t start_micros;
    int64_t duration_micros; // of a transaction, with its pauses
    size_t task;             // its index; the caller sets this and the next
    bool has_failed;
    bool is_task;
    bool is_transaction;
    char label[NAME_SIZE];
} JmeterRow;

// Empty when zeroed.
typedef struct {
    Names threads;
    ARRAY(JmeterRow) rows; // by the thread's number, less one
    JmeterRow other;       // for threads that have no name, or are too many
} JmeterThreads;

typedef enum {
    JMETER_REQUEST,
    JMETER_FIRST_CHILD, // of the thread's row before, whose place it takes
    JMETER_PARENT,      // of rows that came before it
} JmeterRole;

// If the row is one of JMeter's results, gives the header that it would have by default, as far as
// all versions agree.
bool jmeter_imply_header(const Row *row, Row *header);

// The last row of this row's thread. NULL without memory.
JmeterRow *jmeter_last_row(JmeterThreads *threads, Allocator *allocator, const Layout *layout,
                           const Row *row);

// Says what the row is to the `last` of its thread, and makes it the last.
JmeterRole jmeter_follow(JmeterThreads *threads, JmeterRow *last, const Layout *layout,
                         const Row *row, TimedTask task);

void jmeter_free(JmeterThreads *threads, Allocator *allocator);

#endif
