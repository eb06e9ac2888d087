#include "core/sim/demand.h"

#include <assert.h>

#include "core/base/minmax.h"

double demand_offered_load(const Demand *demand) {
    return demand->span_micros > 0 ? (double)demand->duration_micros / (double)demand->span_micros
                                   : NAN;
}

bool demand_overloads(const Demand *demand, int64_t threads) {
    return demand->span_micros > 0 && demand->peak_concurrency > threads &&
           demand->duration_micros > (MicrosSum)demand->span_micros * threads;
}

// N tasks have N - 1 gaps between them, and rounding may shorten the span by a microsecond. Without
// both corrections, traffic that exactly fills 3 threads would seem to need 4.
double demand_lasting_threads(const Demand *demand) {
    if (demand->span_micros == 0) {
        return 0;
    }
    MicrosSum work = demand->duration_micros * (demand->tasks - 1);
    MicrosSum time = (MicrosSum)(demand->span_micros + 1) * demand->tasks;
    MicrosSum threads = (work + time - 1) / time;
    return (double)threads;
}

// A batch's arrival times, padded to a fixed length with times that never come.
typedef struct {
    int64_t at_micros[BATCH_TASKS];
} Timetable;

// There must be such a task. Unlike bsearch, this unrolls, and has no branch to mispredict.
static size_t first_arrival_from(const Timetable *arrivals, int64_t micros) {
    size_t first = 0;
    for (size_t half = BATCH_TASKS / 2; half > 0; half /= 2) {
        first += half * (arrivals->at_micros[first + half - 1] < micros);
    }
    return first;
}

// Notes which arrival each end comes before. Only tasks that outlast their batch need the heap.
static bool track_concurrency(DemandMeter *meter, const TimedTask *tasks, size_t count) {
    if (!ARRAY_RESERVE(meter->allocator, meter->ends, count)) {
        return false;
    }
    Timetable arrivals;
    for (size_t i = 0; i < BATCH_TASKS; i++) {
        arrivals.at_micros[i] = i < count ? tasks[i].at_micros : INT64_MAX;
    }
    int64_t last_arrival = tasks[count - 1].at_micros;
    int64_t running = (int64_t)meter->ends.count;
    int32_t ends_before[BATCH_TASKS] = {0};
    while (meter->ends.count > 0 && meter->ends.items[0] <= last_arrival) {
        ends_before[first_arrival_from(&arrivals, end_times_pop(&meter->ends))]++;
    }
    for (size_t i = 0; i < count; i++) {
        int64_t end = tasks[i].at_micros + tasks[i].duration_micros;
        if (end <= last_arrival) {
            ends_before[first_arrival_from(&arrivals, end)]++;
        } else {
            end_times_push(&meter->ends, end);
        }
    }
    int64_t peak = meter->demand.peak_concurrency;
    for (size_t i = 0; i < count; i++) {
        running += 1 - ends_before[i];
        peak = max_of(peak, running);
    }
    meter->demand.peak_concurrency = peak;
    return true;
}

bool demand_meter_add(DemandMeter *meter, const TimedTask *tasks, size_t count) {
    assert(count >= 1 && count <= BATCH_TASKS);
    Demand *demand = &meter->demand;
    int64_t batch_micros = 0;
    for (size_t i = 0; i < count; i++) {
        batch_micros += tasks[i].duration_micros;
    }
    demand->tasks += (int64_t)count;
    demand->span_micros = tasks[count - 1].at_micros;
    demand->duration_micros += batch_micros;
    if (demand->peak_concurrency > meter->concurrency_cap) {
        return true;
    }
    return track_concurrency(meter, tasks, count);
}

SimStatus demand_meter_advance(DemandMeter *meter, TaskSource *source) {
    enum { BATCHES = 4 * SLICE_BATCHES }; // measuring is that much quicker than running
    TimedTask batch[BATCH_TASKS];
    for (int i = 0; i < BATCHES && source->status == SIM_UNFINISHED; i++) {
        size_t count = task_source_read(source, batch);
        if (count > 0 && !demand_meter_add(meter, batch, count)) {
            return SIM_OUT_OF_MEMORY;
        }
    }
    return source->status;
}

void demand_meter_destroy(DemandMeter *meter) {
    ARRAY_FREE(meter->allocator, meter->ends);
}
