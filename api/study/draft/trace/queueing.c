// The recording tells how many requests were in flight at each moment. A closed queueing network
// tells how many of those were then queued, on average, and so how much time was queueing in all.
//
// Shared cores slow every request by a known factor, which can be undone. A wait in line cannot, as
// it hits only some. But the line that a request finds does not depend on its own length. So those
// that found none are a fair sample, and get nearly all the weight.
#include "api/study/draft/trace/queueing.h"

#include <assert.h>
#include <math.h>

#include "core/base/minmax.h"
#include "core/sim/end_times.h"

// With more in flight, chance matters little, and a station is simply full or not.
enum { EXACT_LEVELS = 512 };

// A request that finds this many in line, on average, has half the weight.
static const double HALVING_LINE = 0.05;

typedef struct {
    bool is_known;
    double in_line; // the requests that wait for a thread or a connection
    double speed;   // of the others
    double queued;  // the requests' worth of time that is lost in both ways
} Level;

typedef struct {
    const Draft *draft;
    const TimedTask *tasks;
    OwnTime *own_times;
    Level levels[EXACT_LEVELS];
    EndTimes ends; // each has its task's index in its low bits
    int64_t now_micros;
    double progress_micros;
    double queued_micros;
} Sweep;

// With n in flight, the chance that j are at the station follows a birth-death process.
static double mean_queue(const DraftStation *station, size_t n) {
    double size = station->size.value;
    double odds = station->share.value / (1 - station->share.value);
    double weight = 1;
    double weights = 1;
    double queues = 0;
    for (size_t j = 1; j <= n; j++) {
        weight *= odds * (double)(n - j + 1) / fmin((double)j, size);
        weights += weight;
        queues += weight * fmax((double)j - size, 0);
        if (weights > 1e100) {
            weight /= weights;
            queues /= weights;
            weights = 1;
        }
    }
    return queues / weights;
}

// How many of these requests are not queued at the station.
static double advancing(const DraftStation *station, double requests) {
    if (!station->size.origin || station->share.value == 0) {
        return requests;
    }
    if (requests >= EXACT_LEVELS || station->share.value == 1) {
        return fmin(requests, station->size.value / station->share.value);
    }
    size_t whole = (size_t)requests;
    double part = requests - (double)whole;
    return requests - (1 - part) * mean_queue(station, whole) -
           (part > 0 ? part * mean_queue(station, whole + 1) : 0);
}

static Level level_of(Sweep *sweep, size_t in_flight) {
    if (in_flight < EXACT_LEVELS && sweep->levels[in_flight].is_known) {
        return sweep->levels[in_flight];
    }
    const Draft *draft = sweep->draft;
    double all = (double)in_flight;
    double running = draft->threads.origin == ORIGIN_GIVEN ? fmin(all, draft->threads.value) : all;
    double not_in_line = advancing(&draft->resources[0], running);
    double at_work = advancing(&draft->cpu, not_in_line);
    Level level = {true, all - not_in_line, at_work / not_in_line, all - at_work};
    if (in_flight < EXACT_LEVELS) {
        sweep->levels[in_flight] = level;
    }
    return level;
}

static void move_to(Sweep *sweep, int64_t micros) {
    double elapsed = (double)max_of(micros - sweep->now_micros, 0);
    sweep->now_micros = max_of(micros, sweep->now_micros);
    if (sweep->ends.count == 0) {
        sweep->progress_micros = 0; // which keeps it precise
        return;
    }
    Level level = level_of(sweep, sweep->ends.count);
    sweep->progress_micros += elapsed * level.speed;
    sweep->queued_micros += elapsed * level.queued;
}

static void end_tasks_until(Sweep *sweep, int64_t micros) {
    while (sweep->ends.count > 0) {
        size_t index = (size_t)sweep->ends.items[0] % MAX_SAMPLE_TASKS;
        int64_t end = sweep->tasks[index].at_micros + sweep->tasks[index].duration_micros;
        if (end > micros) {
            return;
        }
        move_to(sweep, end);
        end_times_pop(&sweep->ends);
        sweep->own_times[index].micros += sweep->progress_micros;
    }
}

bool queueing_remove(const Draft *draft, const TimedTask *tasks, size_t count, OwnTime *own_times,
                     Queueing *queueing) {
    assert(count > 0 && count <= MAX_SAMPLE_TASKS);
    Sweep sweep = {draft, tasks, own_times, .now_micros = tasks[0].at_micros};
    int64_t latest = tasks[count - 1].at_micros - tasks[0].at_micros + MAX_TASK_MICROS;
    int shift = 0; // only for weeks of tasks, whose ends are then ordered less finely
    while (latest >> shift > INT64_MAX >> SAMPLE_BITS) {
        shift++;
    }
    size_t done = 0;
    for (; done < count && ARRAY_RESERVE(draft->allocator, sweep.ends, 1); done++) {
        TimedTask task = tasks[done];
        end_tasks_until(&sweep, task.at_micros);
        move_to(&sweep, task.at_micros);
        double in_line = level_of(&sweep, sweep.ends.count + 1).in_line;
        own_times[done] = (OwnTime){-sweep.progress_micros, 1 / (1 + in_line / HALVING_LINE)};
        int64_t end = (task.at_micros - tasks[0].at_micros + task.duration_micros) >> shift;
        end_times_push(&sweep.ends, end << SAMPLE_BITS | (int64_t)done);
        if (sweep.ends.count > queueing->peak_concurrency) {
            queueing->peak_concurrency = sweep.ends.count;
        }
    }
    end_tasks_until(&sweep, INT64_MAX);
    ARRAY_FREE(draft->allocator, sweep.ends);
    queueing->queued_micros = sweep.queued_micros;
    return done == count;
}
