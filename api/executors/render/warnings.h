// The warnings about a live executor.
#ifndef STEPPOOL_API_EXECUTORS_RENDER_WARNINGS_H
#define STEPPOOL_API_EXECUTORS_RENDER_WARNINGS_H

#include "api/base/buffer.h"
#include "core/executor/summary.h"

// Each writes the member "warnings".
void render_summary_warnings(Buffer *out, const Summary *summary);
void render_no_threads_warning(Buffer *out);

#endif
