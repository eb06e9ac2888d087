#include "core/base/rng.h"

#include <math.h>

// Where the tail begins, chosen so that the top layer ends at the curve's peak.
static const double TAIL_START = 7.69711747013105;

// The bottom layer is widened by the area of the tail, which it stands for.
void ziggurat_init(Ziggurat *ziggurat) {
    double *widths = ziggurat->widths;
    widths[0] = TAIL_START + 1;
    widths[1] = TAIL_START;
    double height = exp(-TAIL_START);
    double area = widths[0] * height;
    for (int layer = 1; layer < ZIGGURAT_LAYERS - 1; layer++) {
        height += area / widths[layer];
        widths[layer + 1] = -log(height);
    }
    widths[ZIGGURAT_LAYERS] = 0;
    for (int layer = 0; layer <= ZIGGURAT_LAYERS; layer++) {
        ziggurat->heights[layer] = exp(-widths[layer]);
    }
}

double ziggurat_resolve(const Ziggurat *ziggurat, uint64_t layer, double x, double uniform) {
    if (layer == 0) {
        return TAIL_START - log(uniform);
    }
    double bottom = ziggurat->heights[layer];
    double top = ziggurat->heights[layer + 1];
    return bottom + (top - bottom) * uniform < exp(-x) ? x : 0;
}

// The Box-Muller transform.
double rng_normal(Rng *rng) {
    double radius = sqrt(-2 * log(rng_uniform(rng)));
    return radius * cos(2 * M_PI * rng_uniform(rng));
}
