#include "core/scenario/load.h"

#include "core/base/minmax.h"

// The time that some steps take, and the events that they cause with all the tasks that they start.
typedef struct {
    Moments micros;
    double events;
} Cost;

typedef struct {
    const Scenario *scenario;
    int64_t at_micros;
    bool is_lower_bound;
    Cost costs[MAX_TASK_TYPES];
    double rates[MAX_TASK_TYPES]; // invocations a second
    Load load;
} Estimate;

static double work_factor(const Estimate *estimate, const Step *step) {
    return estimate->scenario->duration_factor *
           scenario_slowdown(estimate->scenario, step, estimate->at_micros);
}

// The slowest of n is taken to be (1/2 + ... + 1/n) standard deviations above the mean, which is
// exact for constant and for exponential times.
static Moments call_micros(const Estimate *estimate, const Caller *caller) {
    Moments micros = estimate->costs[caller->task].micros;
    if (estimate->is_lower_bound) {
        return caller->timeout_micros == NEVER ? micros : (Moments){0};
    }
    if (caller->copies > 1) {
        double harmonic_number = log(caller->copies + 0.5) + 0.5772;
        micros.mean += sqrt(micros.variance) * (harmonic_number - 1);
    }
    return micros.mean > (double)caller->timeout_micros
               ? (Moments){(double)caller->timeout_micros, 0}
               : micros;
}

static Cost cost_of_steps(const Estimate *estimate, const Step *step);

static Cost cost_of_one_repeat(const Estimate *estimate, const Step *step) {
    if (step->kind == STEP_HOLD) {
        return cost_of_steps(estimate, step + 1);
    }
    if (step_starts_task(step)) {
        return (Cost){step->kind == STEP_CALL ? call_micros(estimate, &step->caller) : (Moments){0},
                      step->caller.copies * (1 + estimate->costs[step->caller.task].events)};
    }
    double factor = work_factor(estimate, step);
    if (step->kind == STEP_COMPUTE) {
        factor /= fmin(estimate->scenario->stations[step->station].capacity, 1);
    }
    return (Cost){
        .micros = {step->moments.mean * factor, step->moments.variance * factor * factor}};
}

static Cost cost_of_steps(const Estimate *estimate, const Step *step) {
    Cost total = {0};
    for (; step->kind != STEP_END; step += step->span) {
        Cost one = cost_of_one_repeat(estimate, step);
        double repeats = step->times * step->chance;
        double mean = one.micros.mean;
        total.micros.mean += repeats * mean;
        total.micros.variance += repeats * (one.micros.variance + (1 - step->chance) * mean * mean);
        total.events += step->times + repeats * one.events;
    }
    return total;
}

static void add_demand(Estimate *estimate, int station, double rate, double micros) {
    estimate->load.shares[station] +=
        rate * micros / SECOND_MICROS / estimate->scenario->stations[station].capacity;
}

static void add_steps(Estimate *estimate, const Step *step, double rate) {
    for (; step->kind != STEP_END; step += step->span) {
        double step_rate = rate * step->times * step->chance;
        if (step->kind == STEP_COMPUTE) {
            add_demand(estimate, step->station, step_rate,
                       step->moments.mean * work_factor(estimate, step));
        } else if (step->kind == STEP_HOLD) {
            add_demand(estimate, step->station, step_rate,
                       cost_of_steps(estimate, step + 1).micros.mean);
            add_steps(estimate, step + 1, step_rate);
        } else if (step_starts_task(step)) {
            estimate->rates[step->caller.task] += step_rate * step->caller.copies;
        }
    }
}

static void find_costs(Estimate *estimate) {
    const Scenario *scenario = estimate->scenario;
    for (int i = 0; i < scenario->task_count; i++) {
        int task = scenario->task_order[i];
        estimate->costs[task] = cost_of_steps(estimate, scenario_first_step(scenario, task));
    }
}

Load load_estimate(const Scenario *scenario, const double *rates, int64_t at_micros,
                   bool is_lower_bound) {
    Estimate estimate = {scenario, at_micros, .is_lower_bound = is_lower_bound};
    find_costs(&estimate);
    for (int i = 0; i < scenario->source_count; i++) {
        estimate.rates[scenario->sources[i].caller.task] += rates[i];
    }
    for (int i = scenario->task_count; i-- > 0;) {
        int task = scenario->task_order[i];
        if (scenario->tasks[task].pool != NO_STATION) {
            add_demand(&estimate, scenario->tasks[task].pool, estimate.rates[task],
                       estimate.costs[task].micros.mean);
        }
        add_steps(&estimate, scenario_first_step(scenario, task), estimate.rates[task]);
    }
    return estimate.load;
}

// When the source's fastest phase within the measured traffic begins, or -1 if it has no phases.
static int64_t fastest_phase_start(const Scenario *scenario, const Arrivals *arrivals) {
    int64_t fastest = -1;
    double most = 0;
    double start = 0;
    for (size_t i = 0; i < arrivals->phase_count && start < (double)scenario->end_micros; i++) {
        const RatePhase *phase = &arrivals->phases[i];
        double end = start + phase->seconds * SECOND_MICROS;
        double in_a_second = phase->rate_per_second * fmin(phase->seconds, 1);
        if (in_a_second > most && end > (double)scenario->warmup_micros) {
            most = in_a_second;
            fastest = max_of(llround(start), scenario->warmup_micros);
        }
        start = end;
    }
    return fastest;
}

// A source with phases gets its rate in the second from `at_micros`. Returns the sum of all rates.
static double rates_at(const Scenario *scenario, const double *usual, int64_t at_micros,
                       double *rates) {
    double sum = 0;
    for (int i = 0; i < scenario->source_count; i++) {
        const Source *source = &scenario->sources[i];
        rates[i] = source->arrivals.phase_count == 0
                       ? usual[i]
                       : scenario_expected_arrivals(scenario, source, at_micros,
                                                    at_micros + SECOND_MICROS);
        sum += rates[i];
    }
    return sum;
}

static void raise_peak(Load *peak, const Scenario *scenario, const double *usual,
                       int64_t at_micros) {
    if (at_micros < 0 || at_micros >= scenario->end_micros) {
        return;
    }
    double rates[MAX_SOURCES] = {0};
    rates_at(scenario, usual, at_micros, rates);
    Load load = load_estimate(scenario, rates, at_micros, false);
    for (int i = 0; i < scenario->station_count; i++) {
        peak->shares[i] = fmax(peak->shares[i], load.shares[i]);
    }
}

Load load_at_peak(const Scenario *scenario, const double *rates) {
    Load peak = load_estimate(scenario, rates, NO_INCIDENTS, false);
    for (int i = 0; i < scenario->incident_count; i++) {
        raise_peak(&peak, scenario, rates, scenario->incidents[i].start_micros);
    }
    for (int i = 0; i < scenario->source_count; i++) {
        raise_peak(&peak, scenario, rates,
                   fastest_phase_start(scenario, &scenario->sources[i].arrivals));
    }
    return peak;
}

double load_peak_rate(const Scenario *scenario, const double *rates) {
    double peak = 0;
    double then[MAX_SOURCES];
    for (int i = 0; i < scenario->source_count; i++) {
        int64_t at_micros = fastest_phase_start(scenario, &scenario->sources[i].arrivals);
        peak = at_micros < 0 ? peak : fmax(peak, rates_at(scenario, rates, at_micros, then));
    }
    return peak;
}

// A pool whose tasks spend all their time in a resource of the same size ties with it. The later
// station wins, because the pool's threads would only queue for the resource if there were more.
int load_highest(const Load *load, const Scenario *scenario) {
    int highest = NO_STATION;
    double highest_share = 0;
    for (int i = 0; i < scenario->station_count; i++) {
        if (load->shares[i] > highest_share * (1 - 1e-9)) {
            highest = i;
            highest_share = load->shares[i];
        }
    }
    return highest;
}

static double highest_share(const Scenario *scenario, const Load *load) {
    int highest = load_highest(load, scenario);
    return highest == NO_STATION ? 0 : load->shares[highest];
}

// Users wait for their responses, so they send no more than the fullest station lets through.
static void set_rates_of_users(const Estimate *estimate, double *rates) {
    const Scenario *scenario = estimate->scenario;
    for (int i = 0; i < scenario->source_count; i++) {
        const Source *source = &scenario->sources[i];
        if (source->kind == SOURCE_USERS) {
            double cycle_micros = fmax(durations_moments(&source->think).mean, 1) +
                                  call_micros(estimate, &source->caller).mean;
            rates[i] = (double)scenario_users(scenario, source) * SECOND_MICROS / cycle_micros;
        }
    }
}

Forecast load_forecast(const Scenario *scenario) {
    Estimate estimate = {scenario, .at_micros = NO_INCIDENTS};
    double rates[MAX_SOURCES] = {0};
    double seconds = (double)scenario->end_micros / SECOND_MICROS;
    find_costs(&estimate);
    set_rates_of_users(&estimate, rates);
    Load of_users = load_estimate(scenario, rates, NO_INCIDENTS, false);
    double slowdown = fmax(highest_share(scenario, &of_users), 1);
    Forecast forecast = {0};
    for (int i = 0; i < scenario->source_count; i++) {
        const Source *source = &scenario->sources[i];
        double requests = rates[i] * seconds / slowdown;
        if (source->kind != SOURCE_USERS) {
            requests = scenario_expected_arrivals(scenario, source, 0, scenario->end_micros);
            rates[i] = requests / seconds;
        }
        double events = 1 + estimate.costs[source->caller.task].events;
        forecast.requests += requests;
        forecast.events += requests * events;
        if (!(events <= forecast.largest_request_events)) {
            forecast.largest_request_events = events;
            forecast.largest_request_source = i;
        }
    }
    forecast.load = load_estimate(scenario, rates, NO_INCIDENTS, false);
    forecast.peak = load_at_peak(scenario, rates);
    forecast.highest_share = highest_share(scenario, &forecast.load);
    return forecast;
}
