#include "api/trace/sort.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

#include "core/base/minmax.h"

enum { SHORT_RUN = 24, MAX_BUCKETS = 2048 };

TimeRange sort_time_range(const TimedTask *tasks, size_t count) {
    assert(count > 0);
    TimeRange range = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < count; i++) {
        int64_t at = tasks[i].at_micros;
        range.first_micros = min_of(range.first_micros, at);
        range.last_micros = max_of(range.last_micros, at);
    }
    return range;
}

static void insertion_sort(TimedTask *tasks, size_t count) {
    for (size_t i = 1; i < count; i++) {
        TimedTask task = tasks[i];
        size_t place = i;
        for (; place > 0 && tasks[place - 1].at_micros > task.at_micros; place--) {
            tasks[place] = tasks[place - 1];
        }
        tasks[place] = task;
    }
}

static size_t bucket_of(TimedTask task, int64_t first_micros, int shift) {
    return (size_t)((task.at_micros - first_micros) >> shift);
}

// Distributes the tasks into equal stretches of time, and crowded ones again, until each task is
// within SHORT_RUN of its place. `spare` has room for them all.
static void bucket_sort(TimedTask *tasks, size_t count, TimedTask *spare) {
    TimeRange range = sort_time_range(tasks, count);
    int64_t span_micros = range.last_micros - range.first_micros;
    if (span_micros == 0) {
        return;
    }
    size_t buckets = 2 * count < MAX_BUCKETS ? 2 * count : MAX_BUCKETS;
    int shift = 0;
    while ((size_t)(span_micros >> shift) >= buckets) {
        shift++;
    }
    uint32_t places[MAX_BUCKETS + 1]; // where each bucket's next task goes
    memset(places, 0, (buckets + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++) {
        places[bucket_of(tasks[i], range.first_micros, shift) + 1]++;
    }
    for (size_t i = 1; i < buckets; i++) {
        places[i] += places[i - 1];
    }
    for (size_t i = 0; i < count; i++) {
        spare[places[bucket_of(tasks[i], range.first_micros, shift)]++] = tasks[i];
    }
    memcpy(tasks, spare, count * sizeof *tasks);
    for (size_t i = 0, begin = 0; begin < count; begin = places[i++]) {
        if (places[i] - begin > SHORT_RUN) {
            bucket_sort(tasks + begin, places[i] - begin, spare);
        }
    }
}

// Only the tasks that overlap are moved.
static void merge(TimedTask *tasks, size_t half, size_t count, TimedTask *spare) {
    size_t out = half;
    while (out > 0 && tasks[out - 1].at_micros > tasks[half].at_micros) {
        out--;
    }
    size_t left_count = half - out;
    memcpy(spare, tasks + out, left_count * sizeof *spare);
    size_t left = 0;
    for (size_t right = half; left < left_count && right < count;) {
        bool takes_right = tasks[right].at_micros < spare[left].at_micros;
        tasks[out++] = *(takes_right ? &tasks[right] : &spare[left]);
        right += takes_right;
        left += !takes_right;
    }
    memcpy(tasks + out, spare + left, (left_count - left) * sizeof *spare);
}

static void sort_with_room(TimedTask *tasks, size_t count, TimedTask *spare, size_t room) {
    if (count <= SHORT_RUN) {
        insertion_sort(tasks, count);
    } else if (count <= room) {
        bucket_sort(tasks, count, spare);
        insertion_sort(tasks, count);
    } else {
        size_t half = count / 2;
        sort_with_room(tasks, half, spare, room);
        sort_with_room(tasks + half, count - half, spare, room);
        merge(tasks, half, count, spare);
    }
}

void sort_tasks(TimedTask *tasks, size_t count, TimedTask *spare) {
    sort_with_room(tasks, count, spare, count / 2);
}
