#include "core/sim/workload.h"

enum { SECOND_MICROS = 1000000 };

// The standard normal's 99th percentile.
static const double NORMAL_P99 = 2.3263478740408408;

// 0.1 a second for 30 seconds is three tasks, though in binary it is a little more.
static double tasks_in_phase(const Phase *phase, double load_factor) {
    double tasks = phase->rate_per_second * load_factor * phase->seconds;
    return fabs(tasks - round(tasks)) < tasks * 1e-12 ? round(tasks) : tasks;
}

double workload_expected_tasks(const Workload *workload, double load_factor) {
    if (workload->recording.count > 0) {
        return (double)workload->recording.count * load_factor;
    }
    const Arrivals *arrivals = &workload->arrivals;
    double tasks = round((double)arrivals->count * load_factor);
    for (size_t i = 0; i < arrivals->phase_count; i++) {
        tasks += tasks_in_phase(&arrivals->phases[i], load_factor);
    }
    return tasks;
}

static void open_generated(TaskSource *source) {
    const Arrivals *arrivals = &source->workload->arrivals;
    const Durations *durations = &source->workload->durations;
    if (arrivals->phase_count == 0) {
        source->phase_tasks = INFINITY;
        source->micros_per_task = SECOND_MICROS / (arrivals->rate_per_second * source->load_factor);
    } else if (arrivals->kind == ARRIVALS_POISSON) {
        source->position = draw_exponential(&source->timing);
    }
    if (durations->kind == DURATIONS_LOGNORMAL) {
        source->log_spread = log(durations->high_micros / durations->low_micros) / NORMAL_P99;
    }
}

void source_open(TaskSource *source, const Workload *workload, Scale scale) {
    double slowdown = scale.slower ? SLOWDOWN : 1;
    *source = (TaskSource){
        .workload = workload,
        .load_factor = scale.load_factor,
        .duration_factor = scale.duration_factor * slowdown,
        .longest_micros = (double)MAX_TASK_MICROS * slowdown,
        .expected_tasks = workload_expected_tasks(workload, scale.load_factor),
    };
    Draws seeds = {workload->seed};
    source->timing = draws_split(&seeds);
    source->sizes = draws_split(&seeds);
    if (workload->recording.count == 0) {
        open_generated(source);
    }
}

static bool stop(TaskSource *source, SimStatus status) {
    source->status = status == SIM_FINISHED && source->produced == 0 ? SIM_NO_TASKS : status;
    return false;
}

// For values that are not negative, and quicker than llround.
static int64_t nearest(double micros) {
    return (int64_t)(micros + 0.5); // NOLINT(bugprone-incorrect-roundings)
}

static inline bool emit(TaskSource *source, int64_t at_micros, double micros, TimedTask *task) {
    micros *= source->duration_factor;
    if (micros > source->longest_micros) {
        return stop(source, SIM_TASK_TOO_LONG);
    }
    if (source->produced++ == 0) {
        source->origin_micros = at_micros;
    }
    *task = (TimedTask){at_micros - source->origin_micros, micros < 1 ? 1 : nearest(micros)};
    return true;
}

static bool enter_next_phase(TaskSource *source) {
    const Arrivals *arrivals = &source->workload->arrivals;
    if (source->next_phase == arrivals->phase_count) {
        return false;
    }
    const Phase *phase = &arrivals->phases[source->next_phase++];
    source->position -= source->phase_tasks;
    source->phase_tasks = tasks_in_phase(phase, source->load_factor);
    source->phase_start_micros = source->phase_end_micros;
    source->phase_end_micros += phase->seconds * SECOND_MICROS;
    if (source->phase_tasks > 0) {
        source->micros_per_task = phase->seconds * SECOND_MICROS / source->phase_tasks;
    }
    return true;
}

static double draw_duration(TaskSource *source) {
    const Durations *durations = &source->workload->durations;
    double low = durations->low_micros;
    switch (durations->kind) {
    case DURATIONS_EXPONENTIAL:
        return low * draw_exponential(&source->sizes);
    case DURATIONS_UNIFORM:
        return low + (durations->high_micros - low) * draw_uniform(&source->sizes);
    case DURATIONS_LOGNORMAL:
        return low * exp(source->log_spread * draw_normal(&source->sizes));
    default:
        return low;
    }
}

static bool next_generated(TaskSource *source, TimedTask *task) {
    // Fractions of a task that phases hand on to each other do not add up exactly.
    const double slack = 1e-9;
    const Arrivals *arrivals = &source->workload->arrivals;
    if (arrivals->phase_count == 0 && (double)source->produced >= source->expected_tasks) {
        return stop(source, SIM_FINISHED);
    }
    while (source->position + slack >= source->phase_tasks) {
        if (!enter_next_phase(source)) {
            return stop(source, SIM_FINISHED);
        }
        source->position = fmax(source->position, 0);
    }
    double at_micros = source->phase_start_micros + source->position * source->micros_per_task;
    if (!(at_micros <= MAX_ARRIVAL_MICROS)) {
        return stop(source, SIM_ARRIVAL_TOO_LATE);
    }
    source->position += arrivals->kind == ARRIVALS_EVEN ? 1 : draw_exponential(&source->timing);
    return emit(source, nearest(at_micros), draw_duration(source), task);
}

// Copies fall before the next arrival and within a second. Drawing the least of those that are left
// each time puts them in order without storing them.
static bool next_copy(TaskSource *source, TimedTask *task) {
    const Recording *recording = &source->workload->recording;
    const TimedTask *original = &recording->tasks[source->next_task - 1];
    int64_t gap =
        source->next_task < recording->count ? original[1].at_micros - original->at_micros : 0;
    int64_t room = gap < SECOND_MICROS ? gap : SECOND_MICROS;
    double rest = pow(draw_uniform(&source->timing), 1 / (double)source->copies_left--);
    source->copy_position = 1 - (1 - source->copy_position) * rest;
    int64_t offset = (int64_t)(source->copy_position * (double)room);
    return emit(source, original->at_micros + offset, (double)original->duration_micros, task);
}

static bool next_recorded(TaskSource *source, TimedTask *task) {
    if (source->copies_left > 0) {
        return next_copy(source, task);
    }
    const Recording *recording = &source->workload->recording;
    int64_t whole = (int64_t)source->load_factor;
    while (source->next_task < recording->count) {
        const TimedTask *original = &recording->tasks[source->next_task++];
        bool picked = draw_uniform(&source->sizes) < source->load_factor - (double)whole;
        if (whole + picked > 0) {
            source->copies_left = whole + picked - 1;
            source->copy_position = 0;
            return emit(source, original->at_micros, (double)original->duration_micros, task);
        }
    }
    return stop(source, SIM_FINISHED);
}

size_t source_read(TaskSource *source, TimedTask batch[BATCH_TASKS]) {
    bool recorded = source->workload->recording.count > 0;
    size_t count = 0;
    while (count < BATCH_TASKS && source->status == SIM_UNFINISHED) {
        TimedTask *task = &batch[count];
        count += recorded ? next_recorded(source, task) : next_generated(source, task);
    }
    return count;
}

double source_progress(const TaskSource *source) {
    return fmin((double)source->produced / fmax(source->expected_tasks, 1), 1);
}
