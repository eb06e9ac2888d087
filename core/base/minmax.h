// The smaller and the larger of two integers.
#ifndef STEPPOOL_CORE_BASE_MINMAX_H
#define STEPPOOL_CORE_BASE_MINMAX_H

#include <stdint.h>

static inline int64_t min_of(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max_of(int64_t a, int64_t b) {
    return a > b ? a : b;
}

#endif
