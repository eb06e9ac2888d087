#include "api/trace/sort.h"

#include <stdbool.h>
#include <string.h>

enum { SHORT_RUN = 12 };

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

void merge_sort_tasks(TimedTask *tasks, size_t count, TimedTask *spare) {
    if (count <= SHORT_RUN) {
        insertion_sort(tasks, count);
        return;
    }
    size_t half = count / 2;
    merge_sort_tasks(tasks, half, spare);
    merge_sort_tasks(tasks + half, count - half, spare);
    merge(tasks, half, count, spare);
}
