#include "api/trace/arrivals.h"

#include "api/trace/sort.h"

bool arrange_arrivals(Arrangement *arrangement, Allocator *allocator) {
    TimedTask *tasks = arrangement->tasks;
    size_t count = arrangement->count;
    size_t spare_size = (count + 1) / 2 * sizeof *tasks;
    TimedTask *spare = allocator->resize(allocator, NULL, 0, spare_size);
    if (!spare) {
        return false;
    }
    arrangement->timeless_tasks = count_timeless_tasks(tasks, count);
    if (arrangement->may_scatter) {
        arrangement->coarseness = smooth_coarse_stamps(tasks, count, arrangement->seed, spare);
    }
    for (size_t i = 0; i < count; i++) {
        tasks[i].at_micros -= arrangement->stamps_are_ends ? tasks[i].duration_micros : 0;
        tasks[i].duration_micros += tasks[i].duration_micros == 0;
    }
    merge_sort_tasks(tasks, count, spare);
    allocator_free(allocator, spare, spare_size);
    int64_t first_micros = tasks[0].at_micros;
    for (size_t i = 0; i < count; i++) {
        tasks[i].at_micros -= first_micros;
    }
    return true;
}
