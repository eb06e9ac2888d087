// CPUs, by processor sharing. All tasks on a CPU get the same service, so each one ends when that
// reaches its *mark*. The marks are a binary heap, and only the lowest has a timer.
#include "core/scenario/engine/internal.h"

// Doubles that are not negative sort as their bits do. One wide comparison needs no branch.
static inline unsigned __int128 rank_of(const Mark *mark) {
    uint64_t bits;
    memcpy(&bits, &mark->service_micros, sizeof bits);
    return (unsigned __int128)bits << 64 | mark->order;
}

static inline void sift_up(Mark *marks, size_t gap, Mark mark) {
    for (; gap > 0 && rank_of(&mark) < rank_of(&marks[(gap - 1) / 2]); gap = (gap - 1) / 2) {
        marks[gap] = marks[(gap - 1) / 2];
    }
    marks[gap] = mark;
}

// The last mark mostly belongs near the bottom, so the gap sinks to a leaf and it rises from there.
static void remove_lowest_mark(StationState *cpu) {
    Mark *marks = cpu->marks.items;
    size_t last = --cpu->marks.count;
    size_t gap = 0;
    for (size_t child; (child = 2 * gap + 1) < last; gap = child) {
        child += rank_of(&marks[child + 1]) < rank_of(&marks[child]);
        marks[gap] = marks[child];
    }
    if (gap < last) {
        sift_up(marks, gap, marks[last]);
    }
}

static void serve_until_now(const Engine *engine, StationState *cpu) {
    cpu->service_micros += cpu->speed * meter_integrate(engine, cpu);
}

static void set_timer(Engine *engine, StationState *cpu, int64_t due) {
    if (engine->last_cpu != cpu) {
        if (engine->last_cpu_key != NO_KEY) {
            timer_wheel_set(&engine->timers, &engine->last_cpu->timer, engine->last_cpu_key,
                            TIMER_CPU);
        }
        timer_wheel_cancel(&engine->timers, &cpu->timer);
        engine->last_cpu = cpu;
    }
    engine->last_cpu_key = key_of_timer(TIMER_CPU, due);
}

// A step ends at the first whole microsecond at which it has had its service.
static void share_cores(Engine *engine, StationState *cpu) {
    const double rounding = 0.001;
    double tasks = (double)(int64_t)cpu->marks.count;
    double cores = cpu->station->capacity;
    double busy = tasks < cores ? tasks : cores; // fmin would be a call
    cpu->busy = busy;
    cpu->queued = tasks - busy;
    if (cpu->marks.count == 0) {
        cpu->service_micros = cpu->speed = 0;
        return;
    }
    cpu->speed = busy / tasks;
    double left = cpu->marks.items[0].service_micros - cpu->service_micros;
    int64_t micros = clock_micros(left * (tasks / busy) + (1 - rounding)); // ceil would be slower
    set_timer(engine, cpu, engine->now + max_of(micros, 0));
}

void cpu_compute(Engine *engine, Invocation *invocation, int64_t micros) {
    StationState *cpu = &engine->stations[invocation->step->station];
    if (!ARRAY_RESERVE(engine->allocator, cpu->marks, 1)) {
        engine->status = SIM_OUT_OF_MEMORY;
        return;
    }
    serve_until_now(engine, cpu);
    Mark mark = {cpu->service_micros + (double)micros, cpu->marks_set++, invocation};
    sift_up(cpu->marks.items, cpu->marks.count++, mark);
    invocation->compute_micros = micros;
    engine_block(engine, invocation, STATE_COMPUTING);
    share_cores(engine, cpu);
    meter_note_peak(cpu);
}

void cpu_end_step(Engine *engine, StationState *cpu) {
    Invocation *invocation = cpu->marks.items[0].invocation;
    serve_until_now(engine, cpu);
    remove_lowest_mark(cpu);
    share_cores(engine, cpu);
    int64_t elapsed = engine->now - invocation->blocked_at;
    meter_count_wait(engine, cpu, invocation, max_of(elapsed - invocation->compute_micros, 0));
    engine_resume(engine, invocation, STATE_STEPPING);
}
