#include "api/trace/normalize.h"

#include <assert.h>

#include "api/trace/endpoints.h"
#include "api/trace/sort.h"

bool normalize_tasks(Normalization *normalization, Allocator *allocator) {
    assert(normalization->count > 0);
    TimedTask *tasks = normalization->tasks;
    size_t count = normalization->count;
    size_t spare_size = (count + 1) / 2 * sizeof *tasks;
    TimedTask *spare = allocator->resize(allocator, NULL, 0, spare_size);
    if (!spare) {
        return false;
    }
    normalization->zero_durations = resolution_count_zero_durations(tasks, count);
    if (normalization->may_scatter) {
        normalization->resolution = resolution_scatter(tasks, count, normalization->seed, spare);
    }
    for (size_t i = 0; i < count; i++) {
        int64_t duration_micros = packed_duration_micros(tasks[i]);
        tasks[i].at_micros -= normalization->stamps_are_ends ? duration_micros : 0;
        tasks[i].duration_micros += duration_micros == 0 ? endpoint_pack(1, 0) : 0;
    }
    sort_tasks(tasks, count, spare);
    allocator_free(allocator, spare, spare_size);
    int64_t first_micros = tasks[0].at_micros;
    for (size_t i = 0; i < count; i++) {
        tasks[i].at_micros -= first_micros;
    }
    return true;
}
