#include "core/sim/demand.h"

double demand_offered_load(const Demand *demand) {
    return demand->span_micros > 0 ? (double)demand->duration_micros / (double)demand->span_micros
                                   : NAN;
}

bool demand_overloads(const Demand *demand, int64_t threads) {
    return demand->span_micros > 0 && demand->peak_concurrency > threads &&
           demand->duration_micros > (Total)demand->span_micros * threads;
}

static void sift_up(int64_t *heap, size_t gap, int64_t time) {
    for (; gap > 0 && time < heap[(gap - 1) / 2]; gap = (gap - 1) / 2) {
        heap[gap] = heap[(gap - 1) / 2];
    }
    heap[gap] = time;
}

// A new end is later than most, so the gap goes to a leaf first, which takes no branches.
static void replace_soonest(int64_t *heap, size_t count, int64_t time) {
    size_t gap = 0;
    size_t child = 1;
    for (; child + 1 < count; child = 2 * gap + 1) {
        child += heap[child + 1] < heap[child];
        heap[gap] = heap[child];
        gap = child;
    }
    if (child < count) {
        heap[gap] = heap[child];
        gap = child;
    }
    sift_up(heap, gap, time);
}

static bool occupy_thread(DemandMeter *meter, const TimedTask *task) {
    int64_t ends_at = task->at_micros + task->duration_micros;
    if (meter->free_at.count > 0 && meter->free_at.items[0] <= task->at_micros) {
        replace_soonest(meter->free_at.items, meter->free_at.count, ends_at);
        return true;
    }
    if (!ARRAY_RESERVE(meter->allocator, meter->free_at, 1)) {
        return false;
    }
    sift_up(meter->free_at.items, meter->free_at.count++, ends_at);
    meter->demand.peak_concurrency++;
    return true;
}

bool meter_add(DemandMeter *meter, const TimedTask *tasks, size_t count) {
    Demand *demand = &meter->demand;
    int64_t batch_micros = 0;
    for (size_t i = 0; i < count; i++) {
        batch_micros += tasks[i].duration_micros;
        if (demand->peak_concurrency <= meter->concurrency_cap &&
            !occupy_thread(meter, &tasks[i])) {
            return false;
        }
    }
    demand->tasks += (int64_t)count;
    demand->span_micros = tasks[count - 1].at_micros;
    demand->duration_micros += batch_micros;
    return true;
}

SimStatus meter_advance(DemandMeter *meter, TaskSource *source) {
    TimedTask batch[BATCH_TASKS];
    for (int i = 0; i < SLICE_BATCHES && source->status == SIM_UNFINISHED; i++) {
        size_t count = source_read(source, batch);
        if (count > 0 && !meter_add(meter, batch, count)) {
            return SIM_OUT_OF_MEMORY;
        }
    }
    return source->status;
}

void meter_destroy(DemandMeter *meter) {
    ARRAY_FREE(meter->allocator, meter->free_at);
}
