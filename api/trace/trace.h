// Reads a table, a log or JSON, piece by piece, into a Recording. It may be packed with gzip. The
// first lines or records show the format (formats/). A tokenizer cuts each into cells
// (tokenizers/), and the cells become times and durations (values/). At the end the tasks are
// checked (checks/) and sorted. The reader keeps the tasks but never the text, and belongs to one
// thread at a time.
#ifndef STEPPOOL_API_TRACE_TRACE_H
#define STEPPOOL_API_TRACE_TRACE_H

#include "api/base/fields.h"
#include "api/base/warnings.h"
#include "api/trace/checks/saturation.h"
#include "api/trace/endpoints.h"

#define MAX_TRACE_BYTES (UINT64_C(2) << 30) // for whoever takes the upload to enforce

typedef struct TraceReader TraceReader;

// Whether this parameter says how to read a trace: startColumn, skipBadRows and so on.
bool trace_takes_parameter(const char *name);

// How much of an input trace_recognize_json wants, unless the input is shorter.
enum { TRACE_HEAD_BYTES = 64 << 10 };

// Whether an input that begins with { is a trace, and no question. A question is one object that
// has one of the keys, which end in NULL. `has_settings` says that options came with the input.
bool trace_recognize_json(const char *bytes, size_t length, const char *const *question_keys,
                          bool has_settings, Allocator *allocator);

// `options` are parameters that a trace takes; their strings and `allocator` must outlive the
// reader. `seed` scatters coarse timestamps. Returns NULL with the problem set.
TraceReader *trace_open(const Parameter *options, size_t option_count, uint64_t seed,
                        Allocator *allocator, Problem *problem);

// Pieces may be cut anywhere. After a failure here or below, only trace_close may follow.
bool trace_feed(TraceReader *reader, const char *bytes, size_t length, Problem *problem);

// Ends the input. The recording lasts until the reader is closed.
bool trace_finish(TraceReader *reader, Recording *recording, Problem *problem);

// After trace_finish: the endpoints of the recording's tasks. They last as long as it does.
TraceEndpoints trace_endpoints(const TraceReader *reader);

// After trace_finish: writes the member "endpoints", with the busiest, if the trace names any.
void trace_write_endpoints(const TraceReader *reader, Buffer *out);

// After trace_finish: writes the member "source", which says how the trace was read.
void trace_write_source(const TraceReader *reader, Buffer *out);

// After trace_finish: adds the warnings about the trace.
void trace_add_warnings(const TraceReader *reader, Warnings *warnings);

// After trace_finish: whether the format is one of web servers or of their load testers.
bool trace_is_web_traffic(const TraceReader *reader);

// After trace_finish: whether the trace is that of a full pool.
Saturation trace_saturation(const TraceReader *reader);

// Takes NULL.
void trace_close(TraceReader *reader);

#endif
