// Seeded random draws: SplitMix64, whose whole state is one number.
#ifndef STEPPOOL_CORE_SIM_DRAWS_H
#define STEPPOOL_CORE_SIM_DRAWS_H

#include <math.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Draws;

static inline uint64_t draw_bits(Draws *draws) {
    uint64_t bits = draws->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

// A sequence of its own, so that drawing more from one never shifts another.
static inline Draws draws_split(Draws *draws) {
    return (Draws){draw_bits(draws)};
}

// Strictly between 0 and 1.
static inline double draw_uniform(Draws *draws) {
    return (double)(int64_t)(draw_bits(draws) >> 11 | 1) * 0x1p-53;
}

// With a mean of 1.
static inline double draw_exponential(Draws *draws) {
    return -log(draw_uniform(draws));
}

// The standard normal, by the Box-Muller transform.
static inline double draw_normal(Draws *draws) {
    double radius = sqrt(2 * draw_exponential(draws));
    return radius * cos(2 * M_PI * draw_uniform(draws));
}

#endif
