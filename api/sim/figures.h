// A run's settings and results as one flat list, from which both JSON and CSV are written.
#ifndef STEPPOOL_API_SIM_FIGURES_H
#define STEPPOOL_API_SIM_FIGURES_H

#include "api/base/text.h"
#include "core/sim/run.h"

typedef struct {
    const char *group; // the JSON object that holds it, or NULL; compared by address
    const char *name;
    double number;
    const char *word; // the value, if it is no number
    bool is_boolean;
} Figure;

enum { POOL_FIGURES = 7, RUN_FIGURES = POOL_FIGURES + 31 };

typedef struct {
    Figure items[RUN_FIGURES];
    size_t count;
} Figures;

Figures pool_figures(const Config *config);

// Begins with the pool's.
Figures run_figures(const RunResult *result);

// Writes the value alone, without quotes.
void add_figure_value(Text *out, const Figure *figure);

static inline double to_millis(int64_t micros) {
    return (double)micros / 1000;
}

#endif
