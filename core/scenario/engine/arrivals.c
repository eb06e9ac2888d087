#include "core/scenario/engine/arrivals.h"

// Fractions of a request that phases hand on to each other do not add up exactly.
static const double ROUNDING = 1e-9;

// A load factor above 1 puts more requests evenly into each gap, within a second of its start. One
// below 1 leaves some out.
static double next_listed(ArrivalProcess *process) {
    const Source *source = process->source;
    double place = (double)process->count++ / process->load_factor;
    size_t index = (size_t)(place + ROUNDING);
    if (index >= source->listed_count) {
        return INFINITY;
    }
    const double *listed = &source->listed_micros[index];
    bool has_gap = process->load_factor > 1 && index + 1 < source->listed_count;
    double gap = has_gap ? fmin(listed[1] - listed[0], SECOND_MICROS) : 0;
    return listed[0] + round(gap * fmax(place - (double)index, 0));
}

static double time_in_phases(ArrivalProcess *process) {
    const Arrivals *arrivals = &process->source->arrivals;
    for (; process->phase < arrivals->phase_count; process->phase++) {
        const RatePhase *phase = &arrivals->phases[process->phase];
        double micros = phase->seconds * SECOND_MICROS;
        double requests = phase->rate_per_second * process->load_factor * phase->seconds;
        if (process->position < requests - ROUNDING) {
            return process->phase_start_micros + process->position * (micros / requests);
        }
        process->position = fmax(process->position - requests, 0);
        process->phase_start_micros += micros;
    }
    return INFINITY;
}

double arrivals_next_micros(ArrivalProcess *process, const Ziggurat *ziggurat) {
    if (process->source->kind == SOURCE_LISTED) {
        return next_listed(process);
    }
    const Arrivals *arrivals = &process->source->arrivals;
    if (arrivals->kind == ARRIVALS_POISSON) {
        process->position += rng_exponential(&process->rng, ziggurat);
    } else if (process->count++ > 0) {
        process->position++;
    }
    if (arrivals->phase_count > 0) {
        return round(time_in_phases(process));
    }
    double micros_each = SECOND_MICROS / (arrivals->rate_per_second * process->load_factor);
    return round(process->position * micros_each);
}
