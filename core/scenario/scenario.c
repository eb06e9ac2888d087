#include "core/scenario/scenario.h"

#include <string.h>

#include "core/base/minmax.h"

bool scenario_has_objective(const Scenario *scenario) {
    for (int i = 0; i < scenario->source_count; i++) {
        if (scenario->sources[i].objective.is_given) {
            return true;
        }
    }
    return false;
}

int scenario_find_station(const Scenario *scenario, StationKind kind, const char *name) {
    for (int i = 0; i < scenario->station_count; i++) {
        if (scenario->stations[i].kind == kind && strcmp(scenario->stations[i].name, name) == 0) {
            return i;
        }
    }
    return NO_STATION;
}

bool scenario_pool_serves_arrivals(const Scenario *scenario, int pool) {
    for (int i = 0; i < scenario->source_count; i++) {
        const Source *source = &scenario->sources[i];
        if (source->kind != SOURCE_USERS && scenario->tasks[source->caller.task].pool == pool) {
            return true;
        }
    }
    return false;
}

static bool waits_for_ever(const Scenario *scenario, const Caller *caller, int pool) {
    return caller->timeout_micros == NEVER && scenario->tasks[caller->task].pool == pool;
}

bool scenario_pool_has_patient_callers(const Scenario *scenario, int pool) {
    for (int i = 0; i < scenario->source_count; i++) {
        const Source *source = &scenario->sources[i];
        if (source->kind == SOURCE_USERS && waits_for_ever(scenario, &source->caller, pool)) {
            return true;
        }
    }
    for (int i = 0; i < scenario->step_count; i++) {
        const Step *step = &scenario->steps[i];
        if (step->kind == STEP_CALL && waits_for_ever(scenario, &step->caller, pool)) {
            return true;
        }
    }
    return false;
}

int64_t scenario_users(const Scenario *scenario, const Source *source) {
    return max_of(llround((double)source->users * scenario->load_factor), 1);
}

static double expected_in_phases(const Arrivals *arrivals, double from_seconds, double to_seconds) {
    double expected = 0;
    double start = 0;
    for (size_t i = 0; i < arrivals->phase_count && start < to_seconds; i++) {
        double end = start + arrivals->phases[i].seconds;
        double overlap = fmin(end, to_seconds) - fmax(start, from_seconds);
        expected += arrivals->phases[i].rate_per_second * fmax(overlap, 0);
        start = end;
    }
    return expected;
}

static double count_listed(const Source *source, double from_micros, double to_micros) {
    double count = 0;
    for (size_t i = 0; i < source->listed_count && source->listed_micros[i] < to_micros; i++) {
        count += source->listed_micros[i] >= from_micros;
    }
    return count;
}

double scenario_expected_arrivals(const Scenario *scenario, const Source *source,
                                  int64_t from_micros, int64_t to_micros) {
    const Arrivals *arrivals = &source->arrivals;
    double from = (double)from_micros / SECOND_MICROS;
    double to = (double)to_micros / SECOND_MICROS;
    if (source->kind == SOURCE_LISTED) {
        return scenario->load_factor * count_listed(source, (double)from_micros, (double)to_micros);
    }
    return scenario->load_factor * (arrivals->phase_count > 0
                                        ? expected_in_phases(arrivals, from, to)
                                        : arrivals->rate_per_second * (to - from));
}

// A spike is a phase that a slower one follows. Phases of no length do not count.
static int64_t last_spike_end(const Arrivals *arrivals, int64_t traffic_end_micros) {
    int64_t last_end = -1;
    double start_micros = 0;
    double rate_before = 0;
    for (size_t i = 0; i < arrivals->phase_count && start_micros < (double)traffic_end_micros;
         i++) {
        const RatePhase *phase = &arrivals->phases[i];
        if (phase->seconds == 0) {
            continue;
        }
        if (phase->rate_per_second < rate_before) {
            last_end = llround(start_micros);
        }
        rate_before = phase->rate_per_second;
        start_micros += phase->seconds * SECOND_MICROS;
    }
    return last_end;
}

int64_t scenario_disturbance_end(const Scenario *scenario) {
    int64_t end = -1;
    for (int i = 0; i < scenario->incident_count; i++) {
        if (scenario->incidents[i].start_micros < scenario->end_micros) {
            end = max_of(end, scenario->incidents[i].end_micros);
        }
    }
    for (int i = 0; i < scenario->source_count; i++) {
        end = max_of(end, last_spike_end(&scenario->sources[i].arrivals, scenario->end_micros));
    }
    return end;
}

double scenario_slowdown(const Scenario *scenario, const Step *step, int64_t at_micros) {
    double factor = 1;
    for (uint64_t bits = step->incidents; bits != 0; bits &= bits - 1) {
        const Incident *incident = &scenario->incidents[__builtin_ctzll(bits)];
        if (incident->start_micros <= at_micros && at_micros < incident->end_micros) {
            factor *= incident->factor;
        }
    }
    return factor;
}

const Step *scenario_last_step(const Scenario *scenario, int task) {
    const Step *step = scenario_first_step(scenario, task);
    while (step->kind != STEP_END) {
        step += step->span;
    }
    return step;
}
