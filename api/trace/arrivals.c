#include "api/trace/arrivals.h"

#include "api/base/clock.h"
#include "api/trace/sort.h"
#include "core/sim/draws.h"

#define MICROS_PER_MINUTE (60 * MICROS_PER_SECOND)

// A minute or a second if every stamp is a whole one, or else 0. Times that are all 0 are a batch.
static int64_t coarseness_micros(const TimedTask *tasks, size_t count) {
    bool whole_minutes = true;
    bool all_zero = true;
    for (size_t i = 0; i < count; i++) {
        if (tasks[i].at_micros % MICROS_PER_SECOND != 0) {
            return 0;
        }
        whole_minutes &= tasks[i].at_micros % MICROS_PER_MINUTE == 0;
        all_zero &= tasks[i].at_micros == 0;
    }
    if (all_zero) {
        return 0;
    }
    return whole_minutes ? MICROS_PER_MINUTE : MICROS_PER_SECOND;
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
            first = at < first ? at : first;
            last = at > last ? at : last;
        } else if (++fine * FINE_SHARE > count) {
            return 0;
        }
    }
    size_t whole = count - fine;
    shared |= (int64_t)whole > (last - first) / MICROS_PER_SECOND + 1;
    return fine > 0 && shared && (first != 0 || last != 0) ? whole : 0;
}

static size_t count_timeless(const TimedTask *tasks, size_t count) {
    enum { NOTABLE_SHARE = 4 }; // one in four
    size_t timeless = 0;
    for (size_t i = 0; i < count; i++) {
        if (tasks[i].duration_micros % MICROS_PER_SECOND != 0) {
            return 0;
        }
        timeless += tasks[i].duration_micros == 0;
    }
    return timeless > 1 && timeless * NOTABLE_SHARE >= count ? timeless : 0;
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
    merge_sort_tasks(tasks, count, spare);
    bool shared = false;
    int64_t previous = -1;
    for (size_t i = 0; i < count; i++) {
        int64_t second = tasks[i].at_micros / PLACES;
        shared |= second == previous;
        previous = second;
        tasks[i].at_micros = (tasks[i].at_micros % PLACES) << SECONDS_BITS | second;
    }
    merge_sort_tasks(tasks, count, spare);
    for (size_t i = 0; i < count; i++) {
        tasks[i].at_micros = (tasks[i].at_micros % (2 * bias) - bias) * MICROS_PER_SECOND;
    }
    return shared;
}

// Tasks draw in order of stamp and then of duration, so the order of rows changes nothing.
static void scatter(const Arrangement *arrangement, TimedTask *spare) {
    TimedTask *tasks = arrangement->tasks;
    Draws root = {~arrangement->seed}; // unlike the simulation's own draws from this seed
    Draws draws = draws_split(&root);
    merge_sort_tasks(tasks, arrangement->count, spare);
    for (size_t first = 0, next = 0; first < arrangement->count; first = next) {
        int64_t stamp = tasks[first].at_micros;
        for (; next < arrangement->count && tasks[next].at_micros == stamp; next++) {
            tasks[next].at_micros = tasks[next].duration_micros;
        }
        merge_sort_tasks(tasks + first, next - first, spare);
        for (size_t i = first; i < next; i++) {
            tasks[i].at_micros =
                stamp + (int64_t)(draw_bits(&draws) % (uint64_t)arrangement->scattered_micros);
        }
    }
}

bool arrange_arrivals(Arrangement *arrangement, Allocator *allocator) {
    TimedTask *tasks = arrangement->tasks;
    size_t count = arrangement->count;
    size_t spare_size = (count + 1) / 2 * sizeof *tasks;
    TimedTask *spare = allocator->resize(allocator, NULL, 0, spare_size); // mostly never touched
    if (!spare) {
        return false;
    }
    arrangement->timeless_tasks = count_timeless(tasks, count);
    int64_t coarse_micros = arrangement->may_scatter ? coarseness_micros(tasks, count) : 0;
    if (coarse_micros > 0 && shares_stamps(tasks, count, spare)) {
        arrangement->scattered_micros = coarse_micros;
        scatter(arrangement, spare);
    } else if (arrangement->may_scatter) {
        arrangement->unscattered_tasks = count_nearly_coarse(tasks, count);
    }
    for (size_t i = 0; i < count; i++) {
        tasks[i].at_micros -= arrangement->stamps_are_ends ? tasks[i].duration_micros : 0;
        tasks[i].duration_micros += tasks[i].duration_micros == 0;
    }
    merge_sort_tasks(tasks, count, spare);
    deallocate(allocator, spare, spare_size);
    int64_t first_micros = tasks[0].at_micros;
    for (size_t i = 0; i < count; i++) {
        tasks[i].at_micros -= first_micros;
    }
    return true;
}
