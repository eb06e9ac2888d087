#include "core/sim/workload.h"

#include <assert.h>

#include "core/base/minmax.h"

// 0.1 a second for 30 seconds is three tasks, though in binary it is a little more.
static double tasks_in_phase(const RatePhase *phase, double load_factor) {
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

static bool draws_durations(const Workload *workload) {
    DurationKind kind = workload->durations.kind;
    return workload->recording.count == 0 && kind != DURATIONS_CONSTANT &&
           kind != DURATIONS_SEQUENCE;
}

bool workload_is_random(const Workload *workload, double load_factor) {
    if (workload->recording.count > 0) {
        return load_factor != 1;
    }
    return workload->arrivals.kind == ARRIVALS_POISSON || draws_durations(workload);
}

double workload_expected_load(const Workload *workload, Scale scale) {
    if (!draws_durations(workload)) {
        return 0;
    }
    const Arrivals *arrivals = &workload->arrivals;
    double seconds = 0;
    for (size_t i = 0; i < arrivals->phase_count; i++) {
        seconds += arrivals->phases[i].seconds;
    }
    double rate =
        seconds > 0 ? workload_expected_tasks(workload, 1) / seconds : arrivals->rate_per_second;
    Durations durations = workload->durations;
    durations_prepare(&durations);
    double factor = scale.load_factor * scale.duration_factor * (scale.slower ? SLOWDOWN : 1);
    return factor * rate * durations_moments(&durations).mean / SECOND_MICROS;
}

static void open_generated(TaskSource *source) {
    const Arrivals *arrivals = &source->workload->arrivals;
    source->durations = source->workload->durations;
    durations_prepare(&source->durations);
    ziggurat_init(&source->ziggurat);
    if (arrivals->phase_count == 0) {
        source->phase_tasks = INFINITY;
        source->micros_per_task = SECOND_MICROS / (arrivals->rate_per_second * source->load_factor);
    } else if (arrivals->kind == ARRIVALS_POISSON) {
        source->position = rng_exponential(&source->timing, &source->ziggurat);
    }
}

void task_source_open(TaskSource *source, const Workload *workload, Scale scale) {
    double slowdown = scale.slower ? SLOWDOWN : 1;
    *source = (TaskSource){
        .workload = workload,
        .load_factor = scale.load_factor,
        .duration_factor = scale.duration_factor * slowdown,
        .longest_micros = (double)MAX_TASK_MICROS * slowdown,
        .expected_tasks = workload_expected_tasks(workload, scale.load_factor),
    };
    Rng seeds = {workload->seed};
    source->timing = rng_split(&seeds);
    source->sizes = rng_split(&seeds);
    if (workload->recording.count == 0) {
        open_generated(source);
    }
}

// For values that are not negative, and quicker than llround.
static int64_t nearest(double micros) {
    return (int64_t)(micros + 0.5); // NOLINT(bugprone-incorrect-roundings)
}

// Tasks before they are scaled, and before the first one is moved to time 0.
typedef struct {
    size_t count;
    int64_t at_micros[BATCH_TASKS];
    double duration_micros[BATCH_TASKS];
} RawBatch;

static bool enter_next_phase(TaskSource *source) {
    const Arrivals *arrivals = &source->workload->arrivals;
    if (source->next_phase == arrivals->phase_count) {
        return false;
    }
    const RatePhase *phase = &arrivals->phases[source->next_phase++];
    source->position = fmax(source->position - source->phase_tasks, 0);
    source->phase_tasks = tasks_in_phase(phase, source->load_factor);
    source->phase_start_micros = source->phase_end_micros;
    source->phase_end_micros += phase->seconds * SECOND_MICROS;
    if (source->phase_tasks > 0) {
        source->micros_per_task = phase->seconds * SECOND_MICROS / source->phase_tasks;
    }
    return true;
}

// Draws arrivals until there are `room` of them, or the phase is over.
static void draw_within_phase(TaskSource *source, RawBatch *raw, size_t room) {
    // Fractions of a task that phases hand on to each other do not add up exactly.
    const double end = source->phase_tasks - 1e-9;
    bool is_even = source->workload->arrivals.kind == ARRIVALS_EVEN;
    double position = source->position;
    Rng timing = source->timing; // a copy can stay in a register
    size_t count = raw->count;
    for (; count < room && position < end; count++) {
        double at_micros = source->phase_start_micros + position * source->micros_per_task;
        if (!(at_micros <= MAX_ARRIVAL_MICROS)) {
            source->status = SIM_ARRIVAL_TOO_LATE;
            break;
        }
        raw->at_micros[count] = nearest(at_micros);
        position += is_even ? 1 : rng_exponential(&timing, &source->ziggurat);
    }
    source->position = position;
    source->timing = timing;
    raw->count = count;
}

static void draw_arrivals(TaskSource *source, RawBatch *raw) {
    bool is_counted = source->workload->arrivals.phase_count == 0;
    double left = is_counted ? source->expected_tasks - (double)source->produced : INFINITY;
    size_t room = (size_t)fmin(left, BATCH_TASKS);
    do {
        draw_within_phase(source, raw, room);
        if (raw->count == BATCH_TASKS || source->status != SIM_UNFINISHED) {
            return;
        }
    } while (enter_next_phase(source));
    source->status = SIM_FINISHED;
}

static void draw_durations(TaskSource *source, RawBatch *raw) {
    const Durations durations = source->durations;
    Rng sizes = source->sizes;
    for (size_t i = 0; i < raw->count; i++) {
        raw->duration_micros[i] =
            durations_draw(&durations, &sizes, &source->ziggurat, (size_t)source->produced + i);
    }
    source->sizes = sizes;
}

static void add_task(RawBatch *raw, const TimedTask *task, int64_t delay_micros) {
    raw->at_micros[raw->count] = task->at_micros + delay_micros;
    raw->duration_micros[raw->count++] = (double)task->duration_micros;
}

// Samples the earliest of the remaining copies, so they come in order and need no storage.
static void place_next_copy(TaskSource *source) {
    double rest = pow(rng_uniform(&source->timing), 1 / (double)source->copies_left);
    source->copy_position = 1 - (1 - source->copy_position) * rest;
}

// Copies arrive before the next task, and within a second.
static void add_copy(TaskSource *source, RawBatch *raw) {
    const Recording *recording = &source->workload->recording;
    const TimedTask *original = &recording->tasks[source->next_task - 1];
    int64_t gap =
        source->next_task < recording->count ? original[1].at_micros - original->at_micros : 0;
    int64_t room = min_of(gap, SECOND_MICROS);
    place_next_copy(source);
    source->copies_left--;
    add_task(raw, original, (int64_t)(source->copy_position * (double)room));
}

static void add_original(TaskSource *source, RawBatch *raw) {
    const TimedTask *original = &source->workload->recording.tasks[source->next_task++];
    int64_t times = (int64_t)source->load_factor;
    times += rng_uniform(&source->sizes) < source->load_factor - (double)times;
    if (times > 0) {
        source->copies_left = times - 1;
        source->copy_position = 0;
        add_task(raw, original, 0);
    }
}

static void read_recording(TaskSource *source, RawBatch *raw) {
    while (raw->count < BATCH_TASKS && source->status == SIM_UNFINISHED) {
        if (source->copies_left > 0) {
            add_copy(source, raw);
        } else if (source->next_task < source->workload->recording.count) {
            add_original(source, raw);
        } else {
            source->status = SIM_FINISHED;
        }
    }
}

static void enter_next_stretch(TaskSource *source) {
    source->stretch_begin = source->stretch;
    source->stretch = source->workload->stretches[source->next_stretch++];
    double tasks = (double)(source->stretch.end_task - source->stretch_begin.end_task);
    source->copies_left =
        (int64_t)(tasks * (source->load_factor - 1) + rng_uniform(&source->sizes));
    source->copy_position = 0;
    if (source->copies_left > 0) {
        place_next_copy(source);
    }
}

// It takes as long as a task of the stretch that is picked at random.
static void add_independent_task(TaskSource *source, RawBatch *raw, int64_t at_micros) {
    size_t first = source->stretch_begin.end_task;
    size_t pick = first + rng_bits(&source->sizes) % (source->stretch.end_task - first);
    add_task(raw, &(TimedTask){at_micros, source->workload->recording.tasks[pick].duration_micros},
             0);
    if (--source->copies_left > 0) {
        place_next_copy(source);
    }
}

// Merges the recorded tasks with those that are added to their stretch.
static void read_grown_recording(TaskSource *source, RawBatch *raw) {
    const Recording *recording = &source->workload->recording;
    while (raw->count < BATCH_TASKS && source->status == SIM_UNFINISHED) {
        int64_t begin = source->stretch_begin.end_micros;
        int64_t room = source->stretch.end_micros - begin;
        int64_t added_at = begin + min_of((int64_t)(source->copy_position * (double)room), room);
        const TimedTask *next = &recording->tasks[source->next_task];
        if (source->next_task < source->stretch.end_task &&
            (source->copies_left == 0 || next->at_micros <= added_at)) {
            add_task(raw, next, 0);
            source->next_task++;
        } else if (source->copies_left > 0) {
            add_independent_task(source, raw, added_at);
        } else if (source->next_task < recording->count) {
            enter_next_stretch(source);
        } else {
            source->status = SIM_FINISHED;
        }
    }
}

static size_t finish_batch(TaskSource *source, const RawBatch *raw, TimedTask *restrict batch) {
    if (source->produced == 0 && raw->count > 0) {
        source->origin_micros = raw->at_micros[0];
    }
    for (size_t i = 0; i < raw->count; i++) {
        double micros = raw->duration_micros[i] * source->duration_factor;
        if (micros > source->longest_micros) {
            source->status = SIM_TASK_TOO_LONG;
            return 0;
        }
        batch[i].at_micros = raw->at_micros[i] - source->origin_micros;
        batch[i].duration_micros = nearest(micros < 1 ? 1 : micros);
    }
    source->produced += (int64_t)raw->count;
    if (source->produced == 0 && source->status == SIM_FINISHED) {
        source->status = SIM_NO_TASKS;
    }
    return raw->count;
}

size_t task_source_read(TaskSource *source, TimedTask batch[BATCH_TASKS]) {
    assert(source->status == SIM_UNFINISHED);
    RawBatch raw;
    raw.count = 0;
    if (source->workload->stretches && source->load_factor > 1) {
        read_grown_recording(source, &raw);
    } else if (source->workload->recording.count > 0) {
        read_recording(source, &raw);
    } else {
        draw_arrivals(source, &raw);
        draw_durations(source, &raw);
    }
    return finish_batch(source, &raw, batch);
}

double task_source_progress(const TaskSource *source) {
    return fmin((double)source->produced / fmax(source->expected_tasks, 1), 1);
}
