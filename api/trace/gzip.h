// Unpacks a gzip stream, or several that were joined, a block at a time. It refuses one that grows
// far more than logs do, so that a small input cannot ask for much work.
#ifndef STEPPOOL_API_TRACE_GZIP_H
#define STEPPOOL_API_TRACE_GZIP_H

#include "api/base/problem.h"
#include "api/trace/values/slice.h"

typedef struct Gzip Gzip;

#define GZIP_MAGIC "\x1f\x8b"

// NULL without memory. `most_bytes` is the limit on what is unpacked.
Gzip *gzip_open(uint64_t most_bytes, Allocator *allocator);

// Takes bytes off `packed`, and gives a block that lasts until the next call. The block is empty
// once all of `packed` is unpacked.
bool gzip_next(Gzip *gzip, Slice *packed, Slice *block, Problem *problem);

// Refuses a stream that was cut short.
bool gzip_finish(const Gzip *gzip, Problem *problem);

// Takes NULL.
void gzip_close(Gzip *gzip, Allocator *allocator);

#endif
