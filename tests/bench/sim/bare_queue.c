// The least that a simulation of M/M/c can do: draw each task, and keep a heap of finish times.
//
// Usage: bare_queue TASKS THREADS RATE_PER_SECOND MEAN_MILLIS. Prints the mean wait in ms.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_THREADS = 1024 };

static void replace_soonest(double *heap, long count, double time) {
    long gap = 0;
    for (long child = 1; child < count; child = 2 * gap + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[child] >= time) {
            break;
        }
        heap[gap] = heap[child];
        gap = child;
    }
    heap[gap] = time;
}

int main(int argc, char **argv) {
    long threads = argc == 5 ? strtol(argv[2], NULL, 10) : 0;
    if (threads < 1 || threads > MAX_THREADS) {
        fputs("usage: bare_queue TASKS THREADS RATE_PER_SECOND MEAN_MILLIS\n", stderr);
        return 2;
    }
    long tasks = strtol(argv[1], NULL, 10);
    double gap_millis = 1000 / strtod(argv[3], NULL);
    double mean_millis = strtod(argv[4], NULL);
    static double free_at[MAX_THREADS];
    double now = 0;
    double total_wait = 0;
    srand48(1);
    for (long i = 0; i < tasks; i++) {
        now -= gap_millis * log(1 - drand48());
        double start = free_at[0] > now ? free_at[0] : now;
        total_wait += start - now;
        replace_soonest(free_at, threads, start - mean_millis * log(1 - drand48()));
    }
    printf("%f\n", total_wait / (double)tasks);
    return 0;
}
