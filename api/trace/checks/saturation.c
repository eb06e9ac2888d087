// A limit shows as a level of concurrency at which many tasks start, and above which almost none
// do. Free traffic can look like that too, so the starts must also depend on the ends. Either they
// come just as other tasks end, or the level no longer holds once tasks swap their durations.
#include "api/trace/checks/saturation.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "api/trace/checks/end_tree.h"
#include "api/trace/values/number.h"
#include "core/base/minmax.h"

enum {
    FEWEST_STARTS = 30,
    MAX_LEVEL = END_TREE_MAX_COUNT,
    HANDOVER_MICROS = 2000,  // two stamps that are rounded to milliseconds, and a thread's wake-up
    HANDOVERS_IN_A_TASK = 8, // fewer, and every start is near some end
};

static_assert(MAX_LEVEL > 3 * MAX_CORE_THREADS / 2, "the largest pool needs levels above it");
static_assert(2 * MAX_STRAY_MICROS + 2 * MAX_TASK_MICROS < END_TREE_NEVER, "every end must fit");

// The tasks whose start brought the concurrency to one level.
typedef struct {
    int64_t starts;
    int64_t handovers; // those that start as another task ends
    int64_t certain;   // those that rounding cannot have lifted to this level
    int64_t held;      // all starts of the spells whose mean is this level
} Level;

// Starts in a row, over the time of several tasks.
typedef struct {
    size_t starts;
    size_t level_sum;
} Spell;

typedef struct {
    const Recording *recording;
    int64_t tick_micros;
    int64_t handover_micros;
    Allocator *allocator;
} Check;

typedef ARRAY(Level) Levels;

static int64_t mean_duration_micros(const Recording *recording) {
    double total = 0;
    for (size_t i = 0; i < recording->count; i++) {
        total += (double)recording->tasks[i].duration_micros;
    }
    return llround(total / (double)recording->count);
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

// The step of the stamps, whether they were starts or ends, up to a second.
static int64_t tick_micros(const Recording *recording) {
    enum { SAMPLE = 1000 };
    const TimedTask *tasks = recording->tasks;
    int64_t starts = SECOND_MICROS;
    int64_t ends = SECOND_MICROS;
    for (size_t i = 0; i < recording->count; i += 1 + recording->count / SAMPLE) {
        int64_t end = tasks[i].at_micros + tasks[i].duration_micros;
        starts = common_divisor(tasks[i].at_micros, starts);
        ends = common_divisor(llabs(end - tasks[0].duration_micros), ends);
    }
    return max_of(starts, ends);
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

static void extend_spell(Spell *spell, size_t level, Levels *levels) {
    spell->starts++;
    spell->level_sum += level;
    if (spell->starts >= FEWEST_STARTS && spell->starts * spell->starts >= 4 * spell->level_sum) {
        size_t mean = (spell->level_sum + spell->starts / 2) / spell->starts;
        levels->items[mean].held += (int64_t)spell->starts;
        *spell = (Spell){0};
    }
}

// Item n is for a concurrency of n + 1. Past MAX_LEVEL, which no pool has, it leaves none. Each
// task takes the duration of the one that comes `lag` tasks later.
static bool count_levels(const Check *check, size_t lag, Levels *levels) {
    const Recording *recording = check->recording;
    EndTree ends = {0};
    Spell spell = {0};
    int64_t last_end = -check->handover_micros - 1;
    size_t done = 0;
    for (; done < recording->count && ends.count < MAX_LEVEL; done++) {
        const TimedTask *task = &recording->tasks[done];
        while (ends.count > 0 && end_tree_first(&ends) <= task->at_micros) {
            last_end = end_tree_pop(&ends);
        }
        if (levels->count == ends.count) {
            if (!end_tree_reserve(&ends, check->allocator) ||
                !ARRAY_RESERVE(check->allocator, *levels, 1)) {
                end_tree_destroy(&ends, check->allocator);
                return false;
            }
            ARRAY_PUSH(*levels, (Level){0});
        }
        // Rounding can put the start just before the end.
        int64_t to_next_end = end_tree_first(&ends) - task->at_micros;
        Level *level = &levels->items[ends.count];
        level->starts++;
        level->handovers += to_next_end <= check->handover_micros / 2 ||
                            task->at_micros - last_end <= check->handover_micros;
        level->certain += to_next_end > max_of(check->tick_micros, HANDOVER_MICROS);
        extend_spell(&spell, ends.count, levels);
        const TimedTask *other = done + lag < recording->count ? task + lag : task;
        end_tree_push(&ends, task->at_micros + other->duration_micros);
    }
    levels->count = done == recording->count ? levels->count : 0;
    end_tree_destroy(&ends, check->allocator);
    return true;
}

// Over the levels of concurrency above `low`, up to and with `high`.
static Level sum_levels(const Levels *levels, int64_t low, int64_t high) {
    Level sum = {0};
    for (int64_t i = max_of(low, 0); i < min_of(high, (int64_t)levels->count); i++) {
        sum.starts += levels->items[i].starts;
        sum.handovers += levels->items[i].handovers;
        sum.certain += levels->items[i].certain;
        sum.held += levels->items[i].held;
    }
    return sum;
}

// Rounding and handovers that overlap spread the starts over a band around the limit. The band
// stays narrower than the spread of free traffic, which is the root of the level.
static int64_t half_band(int64_t limit) {
    return max_of(llround(sqrt((double)limit) / 3), 1);
}

// The starts around one level.
typedef struct {
    double below;
    double at;
    double handovers; // of those at it
    double held;      // at it, or a little lower
    double above;
    double certainly_over; // the level itself
} Band;

static Band band_at(const Levels *levels, int64_t limit) {
    int64_t half = half_band(limit);
    Level at = sum_levels(levels, limit - half, limit + half);
    return (Band){.below = (double)sum_levels(levels, limit - 3 * half, limit - half).starts,
                  .at = (double)at.starts,
                  .handovers = (double)at.handovers,
                  .held = (double)sum_levels(levels, limit - 2 * half, limit + half).held,
                  .certainly_over = (double)sum_levels(levels, limit, limit + 9 * half).certain,
                  .above = (double)sum_levels(levels, limit + half, limit + 9 * half).starts};
}

typedef struct {
    Levels recorded;
    Levels swapped;
    double tasks;
} Evidence;

typedef bool LimitTest(const Evidence *evidence, int64_t limit);

static bool has_handovers(const Evidence *evidence, int64_t limit) {
    Band band = band_at(&evidence->recorded, limit);
    bool is_pile =
        band.at >= fmax(FEWEST_STARTS, 0.02 * evidence->tasks) && 2 * band.at >= band.below;
    return is_pile && band.above <= 0.03 * band.at && band.certainly_over <= 0.01 * band.at &&
           band.handovers >= 0.4 * band.at;
}

// Free traffic thins out at a nearly steady rate from one band to the next. A pool that only
// touches its limit now and then makes no one wait for long.
static bool is_cliff(const Evidence *evidence, int64_t limit) {
    Band band = band_at(&evidence->recorded, limit);
    return fmin(band.at, band.held) >= fmax(2 * FEWEST_STARTS, 0.01 * evidence->tasks) &&
           band.above <= 0.25 * band.at * fmin(band.at / fmax(band.below, 1), 1);
}

// Starts that pile up at the limit move above it. So do those of a few browsers that each send in
// turn, on a quiet site; there, the limit must be exact.
static bool breaks_when_swapped(const Evidence *evidence, int64_t limit) {
    Band recorded = band_at(&evidence->recorded, limit);
    Band swapped = band_at(&evidence->swapped, limit);
    double enough = fmax(FEWEST_STARTS, 0.002 * evidence->tasks);
    bool is_exact = recorded.certainly_over <= 0.01 * recorded.at;
    return is_cliff(evidence, limit) && (limit > 2 || is_exact) &&
           swapped.above >= enough + 4 * recorded.above && recorded.at >= enough + 1.2 * swapped.at;
}

// Of the top levels that pass the test, the one with the most starts; 0 if there is none.
static int64_t find_limit(const Evidence *evidence, LimitTest *is_limit) {
    const Levels *levels = &evidence->recorded;
    int64_t found = 0;
    int64_t above = 0;
    for (int64_t limit = (int64_t)levels->count; limit > 0; limit--) {
        size_t past_band = (size_t)(limit + half_band(limit));
        above += past_band < levels->count ? levels->items[past_band].starts : 0;
        if ((double)above > 0.1 * evidence->tasks) {
            break;
        }
        bool has_more =
            found == 0 || levels->items[limit - 1].starts > levels->items[found - 1].starts;
        found = has_more && is_limit(evidence, limit) ? limit : found;
    }
    return found;
}

// Rounding blurs the level by the starts of one tick, and free traffic by the root of the level.
static bool is_too_coarse(const Check *check, int64_t mean_micros, size_t top_level) {
    return (double)mean_micros <
           (double)check->tick_micros * fmax(4, 1.5 * sqrt((double)top_level));
}

// Sets the limit, or 0. Returns false when memory runs out.
static bool look_for_limit(const Check *check, Evidence *evidence, int64_t *limit) {
    if (!count_levels(check, 0, &evidence->recorded)) {
        return false;
    }
    *limit = find_limit(evidence, has_handovers);
    int64_t cliff = *limit == 0 ? find_limit(evidence, is_cliff) : 0;
    if (cliff > 0) {
        size_t lag = 4 * (size_t)cliff + 1; // past the tasks that run at the same time
        if (!count_levels(check, lag, &evidence->swapped)) {
            return false;
        }
        *limit = find_limit(evidence, breaks_when_swapped);
    }
    return true;
}

bool saturation_check(Saturation *saturation, const Recording *recording, bool is_scattered,
                      Allocator *allocator) {
    *saturation = (Saturation){.verdict = is_scattered ? SATURATION_UNKNOWN : SATURATION_NONE};
    if (is_scattered || recording->count < FEWEST_STARTS) {
        return true;
    }
    int64_t tick = tick_micros(recording);
    int64_t mean = mean_duration_micros(recording);
    int64_t widest = mean / HANDOVERS_IN_A_TASK;
    Check check = {recording, tick,
                   min_of(max_of(max_of(HANDOVER_MICROS, tick), widest / 10), widest), allocator};
    Evidence evidence = {.tasks = (double)recording->count};
    int64_t limit = 0;
    bool has_looked = mean < tick || look_for_limit(&check, &evidence, &limit);
    if (limit > 0 && !is_paced(recording)) {
        double share = band_at(&evidence.recorded, limit).at / evidence.tasks;
        *saturation = (Saturation){SATURATION_FOUND, .concurrency = limit, .share = share};
    } else if (is_too_coarse(&check, mean, evidence.recorded.count)) {
        saturation->verdict = SATURATION_UNKNOWN;
    }
    ARRAY_FREE(allocator, evidence.recorded);
    ARRAY_FREE(allocator, evidence.swapped);
    return has_looked;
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
