// Units of time, and the monotonic clock. The name of a variable that holds a time gives its unit.
#ifndef STEPPOOL_API_BASE_CLOCK_H
#define STEPPOOL_API_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define MICROS_PER_MILLI INT64_C(1000)
#define MICROS_PER_SECOND INT64_C(1000000)

static inline double to_millis(int64_t micros) {
    return (double)micros / 1000;
}

// Time that never goes back, for deadlines and latencies.
static inline int64_t monotonic_micros(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * MICROS_PER_SECOND + now.tv_nsec / 1000;
}

#endif
