#ifndef STEPPOOL_CORE_EXTREMES_H
#define STEPPOOL_CORE_EXTREMES_H

#include <stdint.h>

static inline int64_t min_of(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max_of(int64_t a, int64_t b) {
    return a > b ? a : b;
}

#endif
