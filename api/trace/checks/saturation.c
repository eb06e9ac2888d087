// A limit shows in three ways at once. Many tasks start at one level of concurrency, almost none
// start above it, and those at it start just as another task ends.
#include "api/trace/checks/saturation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/minmax.h"
#include "core/sim/end_times.h"

enum {
    FEWEST_STARTS = 30,
    MAX_LEVEL = 2 * MAX_CORE_THREADS,
    HANDOVER_MICROS = 2000, // two stamps that are rounded to milliseconds, and a thread's wake-up
    TICKS_IN_A_TASK = 8,    // fewer, and every start is near some end
};

static const double LEAST_SHARE = 0.02;
static const double MOST_ABOVE = 0.03; // for each start at the limit

// The tasks whose start brought the concurrency to one level.
typedef struct {
    int64_t starts;
    int64_t handovers; // those that start as another task ends
} Level;

typedef ARRAY(Level) Levels;

static int64_t mean_duration_micros(const Recording *recording) {
    double total = 0;
    for (size_t i = 0; i < recording->count; i++) {
        total += (double)recording->tasks[i].duration_micros;
    }
    return llround(total / (double)recording->count);
}

static bool has_whole_seconds(const Recording *recording) {
    const TimedTask *tasks = recording->tasks;
    bool starts = true;
    bool ends = true;
    for (size_t i = 0; i < recording->count && (starts || ends); i++) {
        int64_t end = tasks[i].at_micros + tasks[i].duration_micros;
        starts &= tasks[i].at_micros % SECOND_MICROS == 0;
        ends &= (end - tasks[0].duration_micros) % SECOND_MICROS == 0;
    }
    return starts || ends;
}

// A sender with a fixed rate and tasks of one length also keep to one level, with no limit. Such
// arrivals take the same time for each group of tasks as for the one before.
static bool is_paced(const Recording *recording) {
    enum { GROUP_MICROS = 50000 };
    const TimedTask *tasks = recording->tasks;
    int64_t count = (int64_t)recording->count;
    int64_t span = max_of(tasks[count - 1].at_micros, 1);
    int64_t group = min_of(1 + GROUP_MICROS * count / span, count / 4);
    int64_t even = 0;
    for (int64_t i = 2 * group; i < count; i++) {
        int64_t change =
            tasks[i].at_micros - 2 * tasks[i - group].at_micros + tasks[i - 2 * group].at_micros;
        even += llabs(change) <= HANDOVER_MICROS;
    }
    return 10 * even >= 9 * (count - 2 * group);
}

// Item n is for a concurrency of n + 1. Past MAX_LEVEL, which no pool has, it leaves none.
static bool count_levels(const Recording *recording, int64_t handover_micros, Allocator *allocator,
                         Levels *levels) {
    EndTimes ends = {0};
    int64_t last_end = -handover_micros - 1;
    size_t done = 0;
    for (; done < recording->count && ends.count < MAX_LEVEL; done++) {
        const TimedTask *task = &recording->tasks[done];
        while (ends.count > 0 && ends.items[0] <= task->at_micros) {
            last_end = end_times_pop(&ends);
        }
        if (!ARRAY_RESERVE(allocator, ends, 1) || !ARRAY_RESERVE(allocator, *levels, 1)) {
            ARRAY_FREE(allocator, ends);
            return false;
        }
        if (levels->count == ends.count) {
            ARRAY_PUSH(*levels, (Level){0});
        }
        // Rounding can put the start just before the end.
        bool is_early = ends.count > 0 && ends.items[0] - task->at_micros <= handover_micros / 2;
        Level *level = &levels->items[ends.count];
        level->starts++;
        level->handovers += is_early || task->at_micros - last_end <= handover_micros;
        end_times_push(&ends, task->at_micros + task->duration_micros);
    }
    levels->count = done == recording->count ? levels->count : 0;
    ARRAY_FREE(allocator, ends);
    return true;
}

// Over the levels of concurrency above `low`, up to and with `high`.
static Level sum_levels(const Levels *levels, int64_t low, int64_t high) {
    Level sum = {0};
    for (int64_t i = max_of(low, 0); i < min_of(high, (int64_t)levels->count); i++) {
        sum.starts += levels->items[i].starts;
        sum.handovers += levels->items[i].handovers;
    }
    return sum;
}

// Rounding and handovers that overlap spread the starts over a band around the limit. The band
// stays narrower than the spread of free traffic, which is the root of the level.
static int64_t half_band(int64_t limit) {
    return max_of(llround(sqrt((double)limit) / 3), 1);
}

static Saturation find_limit(const Levels *levels, int64_t tasks) {
    Saturation found = {.verdict = SATURATION_NONE};
    int64_t most_starts = 0;
    int64_t above = 0;
    int64_t top = (int64_t)levels->count;
    for (int64_t limit = top; limit > 0 && (double)above <= MOST_ABOVE * (double)tasks; limit--) {
        int64_t half = half_band(limit);
        Level band = sum_levels(levels, limit - half, limit + half);
        Level below = sum_levels(levels, limit - 3 * half, limit - half);
        above = sum_levels(levels, limit + half, top).starts;
        bool is_pile = band.starts >= FEWEST_STARTS && 2 * band.starts >= below.starts &&
                       (double)band.starts >= LEAST_SHARE * (double)tasks;
        bool is_cut_off = (double)above <= MOST_ABOVE * (double)band.starts;
        int64_t starts = levels->items[limit - 1].starts;
        if (is_pile && is_cut_off && 5 * band.handovers >= 2 * band.starts &&
            starts > most_starts) {
            most_starts = starts;
            found = (Saturation){SATURATION_FOUND, limit, (double)band.starts / (double)tasks};
        }
    }
    return found;
}

bool saturation_check(Saturation *saturation, const Recording *recording, bool is_scattered,
                      Allocator *allocator) {
    *saturation = (Saturation){.verdict = is_scattered ? SATURATION_UNKNOWN : SATURATION_NONE};
    if (is_scattered || recording->count < FEWEST_STARTS) {
        return true;
    }
    int64_t widest = mean_duration_micros(recording) / TICKS_IN_A_TASK;
    int64_t handover = min_of(max_of(HANDOVER_MICROS, widest / 10), widest);
    if (has_whole_seconds(recording)) {
        if (widest < SECOND_MICROS) {
            saturation->verdict = SATURATION_UNKNOWN;
            return true;
        }
        handover = SECOND_MICROS;
    }
    Levels levels = {0};
    bool is_counted = count_levels(recording, handover, allocator, &levels);
    Saturation found = find_limit(&levels, (int64_t)recording->count);
    if (is_counted && found.verdict == SATURATION_FOUND && !is_paced(recording)) {
        *saturation = found;
    }
    ARRAY_FREE(allocator, levels);
    return is_counted;
}

void saturation_add_warning(const Saturation *saturation, Warnings *warnings) {
    if (saturation->verdict != SATURATION_FOUND) {
        return;
    }
    warnings_add(warnings, "TRACE_SATURATED",
                 "%.0f%% of the tasks start at a concurrency of about %" PRId64
                 ", and almost none above it. That is the mark of a full pool, whose log starts "
                 "the clock only when a thread takes the request, or of a load test with a fixed "
                 "number of users. The time that callers queued is missing, so waits come out too "
                 "short and any size is only a lower bound. Record true arrivals: raise the pool's "
                 "maximum and record again, use the log of a proxy in front, or load-test at a "
                 "fixed rate.",
                 100 * saturation->share, saturation->concurrency);
}
