// The endpoints of a trace: what each request asked for, such as /orders/{id} or a tester's label.
// Each has a number, so that a task needs two bytes for it.
#ifndef STEPPOOL_API_TRACE_ENDPOINTS_H
#define STEPPOOL_API_TRACE_ENDPOINTS_H

#include "api/trace/values/slice.h"
#include "core/executor/names.h"
#include "core/sim/recording.h"

// Number 0 is for tasks whose endpoint the file does not give, or that came after the others had
// filled the table.
enum { ENDPOINT_UNKNOWN = 0, MAX_ENDPOINTS = 4096, ENDPOINT_NAME_SIZE = NAME_SIZE };

typedef struct {
    const char *name; // users' text of up to 100 bytes; NULL for ENDPOINT_UNKNOWN
    size_t tasks;     // may be 0
    double total_micros;
} TraceEndpoint;

// Borrowed from the reader.
typedef struct {
    const TraceEndpoint *items; // by number
    size_t count;               // from 1 to MAX_ENDPOINTS
    const uint16_t *of_task;    // the number for each task of the recording
} TraceEndpoints;

// Empty when zeroed.
typedef struct {
    Names names;
    TraceEndpoint *items;
    uint16_t *of_task;
    size_t task_count;
} EndpointTable;

// Names the endpoint of a URL, a path or a request line: the path without its query, and with {id}
// for each segment that looks like an id. Any other text is a label, and stays as it is.
void endpoint_name(Slice text, char name[ENDPOINT_NAME_SIZE]);

// Gives the name's number. False without memory.
bool endpoints_intern(EndpointTable *table, Allocator *allocator, const char *name,
                      uint16_t *number);

// While tasks are read and sorted, each carries its endpoint in the low bits of its duration. That
// takes no memory, and keeps durations in their order.
static inline int64_t endpoint_pack(int64_t duration_micros, uint16_t number) {
    return duration_micros * MAX_ENDPOINTS + number;
}

static inline int64_t packed_duration_micros(TimedTask task) {
    return task.duration_micros / MAX_ENDPOINTS;
}

// Moves the endpoints out of the tasks, and counts them. False without memory.
bool endpoints_unpack(EndpointTable *table, Allocator *allocator, TimedTask *tasks, size_t count);

// After endpoints_unpack.
TraceEndpoints endpoints_view(const EndpointTable *table);

// Finds the named endpoints with the most tasks, busiest first. Returns how many, up to `most`.
size_t endpoints_busiest(TraceEndpoints endpoints, uint16_t *numbers, size_t most);

void endpoints_free(EndpointTable *table, Allocator *allocator);

#endif
