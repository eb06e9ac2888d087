#include "api/trace/checks/resolution.h"

#include <assert.h>
#include <inttypes.h>

#include "api/base/clock.h"
#include "api/trace/endpoints.h"
#include "api/trace/sort.h"
#include "core/base/minmax.h"
#include "core/base/rng.h"

#define MICROS_PER_MINUTE (60 * MICROS_PER_SECOND)
#define LEAST_STEP_MICROS (MICROS_PER_SECOND / 10)

// Fewer different stamps may share a step by chance.
enum { MIN_SAMPLE_STAMPS = 10 };

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

// The longest step that all stamps are a multiple of apart, or 0 if they are equal. The search
// ends once the step is too short to matter.
static int64_t common_step_micros(const TimedTask *tasks, size_t count) {
    int64_t step = 0;
    for (size_t i = 1; i < count && (step == 0 || step >= LEAST_STEP_MICROS); i++) {
        step = greatest_common_divisor(step, imaxabs(tasks[i].at_micros - tasks[i - 1].at_micros));
    }
    return step;
}

// How many stamps are whole seconds, if that is nearly all but not all, and some are seen to be
// shared: by neighbours, or because there are more of them than seconds.
static size_t count_nearly_coarse(const TimedTask *tasks, size_t count) {
    enum { FINE_SHARE = 10 }; // at most one in ten
    size_t fine = 0;
    bool shared = false;
    int64_t first = INT64_MAX;
    int64_t last = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        int64_t at = tasks[i].at_micros;
        if (at % MICROS_PER_SECOND == 0) {
            shared |= i > 0 && at == tasks[i - 1].at_micros;
            first = min_of(first, at);
            last = max_of(last, at);
        } else if (++fine * FINE_SHARE > count) {
            return 0;
        }
    }
    size_t whole = count - fine;
    shared |= (int64_t)whole > (last - first) / MICROS_PER_SECOND + 1;
    return fine > 0 && shared && (first != 0 || last != 0) ? whole : 0;
}

static bool has_equal_neighbours(const TimedTask *tasks, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (tasks[i].at_micros == tasks[i - 1].at_micros) {
            return true;
        }
    }
    return false;
}

// Whole-second stamps are compared in order, and then put back as they were: tasks that end apart
// may start together, and must keep their input order. Meanwhile a stamp holds its second and its
// place, in 36 and 24 bits.
static bool shares_stamps(TimedTask *tasks, size_t count, TimedTask *spare) {
    enum { PLACES = 1 << 24, SECONDS_BITS = 36 };
    _Static_assert((int)MAX_RUN_TASKS <= (int)PLACES, "every place must fit");
    const int64_t bias = INT64_C(1) << (SECONDS_BITS - 1);
    if (has_equal_neighbours(tasks, count)) {
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        tasks[i].at_micros = (tasks[i].at_micros / MICROS_PER_SECOND + bias) * PLACES + (int64_t)i;
    }
    sort_tasks(tasks, count, spare);
    bool shared = false;
    int64_t previous = -1;
    for (size_t i = 0; i < count; i++) {
        int64_t second = tasks[i].at_micros / PLACES;
        shared |= second == previous;
        previous = second;
        tasks[i].at_micros = (tasks[i].at_micros % PLACES) << SECONDS_BITS | second;
    }
    sort_tasks(tasks, count, spare);
    for (size_t i = 0; i < count; i++) {
        tasks[i].at_micros = (tasks[i].at_micros % (2 * bias) - bias) * MICROS_PER_SECOND;
    }
    return shared;
}

// Of sorted tasks.
static size_t count_different_stamps(const TimedTask *tasks, size_t count) {
    size_t stamps = 1;
    for (size_t i = 1; i < count; i++) {
        stamps += tasks[i].at_micros != tasks[i - 1].at_micros;
    }
    return stamps;
}

// Scattering too widely would hide real bursts, so it takes evidence, and stops at a minute.
static int64_t width_to_scatter(const TimedTask *sorted, size_t count, int64_t step_micros) {
    if (sorted[0].at_micros % MICROS_PER_MINUTE == 0 && step_micros % MICROS_PER_MINUTE == 0) {
        return MICROS_PER_MINUTE;
    }
    if (count_different_stamps(sorted, count) < MIN_SAMPLE_STAMPS) {
        return MICROS_PER_SECOND;
    }
    return min_of(step_micros, MICROS_PER_MINUTE);
}

// Tasks draw in order of stamp and then of duration, so the order of rows changes nothing.
static void scatter(TimedTask *sorted, size_t count, int64_t width_micros, uint64_t seed,
                    TimedTask *spare) {
    Rng root = {~seed}; // unlike the simulation's own numbers from this seed
    Rng rng = rng_split(&root);
    for (size_t first = 0, next = 0; first < count; first = next) {
        int64_t stamp = sorted[first].at_micros;
        for (; next < count && sorted[next].at_micros == stamp; next++) {
            sorted[next].at_micros = sorted[next].duration_micros;
        }
        sort_tasks(sorted + first, next - first, spare);
        for (size_t i = first; i < next; i++) {
            sorted[i].at_micros = stamp + (int64_t)(rng_bits(&rng) % (uint64_t)width_micros);
        }
    }
}

// Whether there are two tasks or more to a step, over enough steps to tell.
static bool crowds_steps(const TimedTask *tasks, size_t count, int64_t step_micros) {
    if (step_micros < LEAST_STEP_MICROS) {
        return false;
    }
    TimeRange range = sort_time_range(tasks, count);
    size_t steps = (size_t)((range.last_micros - range.first_micros) / step_micros) + 1;
    return steps >= MIN_SAMPLE_STAMPS && count >= 2 * steps;
}

Resolution resolution_scatter(TimedTask *tasks, size_t count, uint64_t seed, TimedTask *spare) {
    assert(count > 0 && count <= MAX_RUN_TASKS);
    int64_t step_micros = common_step_micros(tasks, count);
    if (tasks[0].at_micros % MICROS_PER_SECOND != 0 || step_micros % MICROS_PER_SECOND != 0) {
        size_t whole_stamps = count_nearly_coarse(tasks, count);
        bool has_bursts = whole_stamps == 0 && crowds_steps(tasks, count, step_micros);
        return (Resolution){.whole_stamps = whole_stamps,
                            .burst_micros = has_bursts ? step_micros : 0};
    }
    bool is_batch = tasks[0].at_micros == 0 && step_micros == 0;
    if (is_batch || !shares_stamps(tasks, count, spare)) {
        return (Resolution){0};
    }
    sort_tasks(tasks, count, spare);
    int64_t width_micros = width_to_scatter(tasks, count, step_micros);
    scatter(tasks, count, width_micros, seed, spare);
    return (Resolution){.scattered_micros = width_micros,
                        .burst_micros = step_micros > width_micros ? step_micros : 0};
}

size_t resolution_count_zero_durations(const TimedTask *tasks, size_t count) {
    enum { NOTABLE_SHARE = 4 }; // one in four
    size_t zeros = 0;
    for (size_t i = 0; i < count; i++) {
        if (packed_duration_micros(tasks[i]) % MICROS_PER_SECOND != 0) {
            return 0;
        }
        zeros += packed_duration_micros(tasks[i]) == 0;
    }
    return zeros > 1 && zeros * NOTABLE_SHARE >= count ? zeros : 0;
}
