// A progress bar on standard error. It is drawn only on a terminal, and only once the work has
// taken a moment. It belongs to one thread at a time.
#ifndef STEPPOOL_SERVER_CLI_PROGRESS_H
#define STEPPOOL_SERVER_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t next_micros; // when it may be drawn again
    bool is_drawn;
} Progress;

Progress progress_begin(void);
void progress_show(Progress *progress, const char *activity, double fraction);

// Erases the bar.
void progress_end(Progress *progress);

#endif
