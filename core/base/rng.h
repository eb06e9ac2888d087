// A seeded random number generator: SplitMix64, whose whole state is one number.
#ifndef STEPPOOL_CORE_BASE_RNG_H
#define STEPPOOL_CORE_BASE_RNG_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} Rng;

static inline uint64_t rng_bits(Rng *rng) {
    uint64_t bits = rng->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

// A new, independent generator. Taking numbers from one does not change the other.
static inline Rng rng_split(Rng *rng) {
    return (Rng){rng_bits(rng)};
}

// Strictly between 0 and 1. The lowest 11 bits are not used.
static inline double rng_uniform_from(uint64_t bits) {
    return (double)(int64_t)(bits >> 11 | 1) * 0x1p-53;
}

static inline double rng_uniform(Rng *rng) {
    return rng_uniform_from(rng_bits(rng));
}

// Marsaglia and Tsang's ziggurat: layers of equal area that cover the exponential density. Nearly
// every point in a layer is under the curve for sure, which saves taking a logarithm.
enum { ZIGGURAT_LAYERS = 256 };

typedef struct {
    double widths[ZIGGURAT_LAYERS + 1];  // from the bottom up
    double heights[ZIGGURAT_LAYERS + 1]; // of the curve at those widths
} Ziggurat;

void ziggurat_init(Ziggurat *ziggurat);

// For rng_exponential: the draw for a point that the layer above does not cover, or 0 for none.
double ziggurat_resolve(const Ziggurat *ziggurat, uint64_t layer, double x, double uniform);

// With a mean of 1.
static inline double rng_exponential(Rng *rng, const Ziggurat *ziggurat) {
    for (;;) {
        uint64_t bits = rng_bits(rng);
        uint64_t layer = bits % ZIGGURAT_LAYERS;
        double x = rng_uniform_from(bits) * ziggurat->widths[layer];
        if (__builtin_expect(x < ziggurat->widths[layer + 1], 1)) {
            return x;
        }
        x = ziggurat_resolve(ziggurat, layer, x, rng_uniform(rng));
        if (x > 0) {
            return x;
        }
    }
}

// With a mean of 0 and a variance of 1.
double rng_normal(Rng *rng);

#endif
