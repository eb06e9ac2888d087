// The figures that depend on time. Stations only integrate their levels. At each *checkpoint* the
// integrals are booked and begin again from zero. There is one at the end of the warm-up, of each
// quarter of the traffic and of each bucket, so the time between two belongs to one of each.
#include "core/scenario/engine/internal.h"

static int64_t quarter_end(const Scenario *scenario, int quarter) {
    return scenario->end_micros * (quarter + 1) / QUARTERS;
}

static int quarter_at(const Scenario *scenario, int64_t micros) {
    int quarter = 0;
    while (quarter_end(scenario, quarter) <= micros) {
        quarter++;
    }
    return quarter;
}

// NULL with no timeline, and after the traffic.
static StationBucket *bucket_at(const Engine *engine, int station, int64_t micros) {
    const Measurements *measurements = &engine->measurements;
    if (measurements->bucket_count == 0 || micros >= engine->scenario->end_micros) {
        return NULL;
    }
    return &measurements->station_buckets[station * measurements->bucket_count +
                                          micros / measurements->bucket_micros];
}

void meter_count_wait(Engine *engine, const StationState *state, Invocation *invocation,
                      int64_t micros) {
    if (invocation->is_measured) {
        meter_count(state, invocation, COUNT_STARTED);
        histogram_add(state->waits, micros);
        invocation_add_delay(engine, invocation, state->index, micros);
    }
    StationBucket *bucket = bucket_at(engine, state->index, engine->now - micros);
    if (bucket) {
        bucket->started++;
        bucket->wait_micros += micros;
    }
}

void meter_count_shed(Engine *engine, const StationState *state, const Invocation *invocation,
                      StationCount count) {
    StationCounts *counts = state->counts;
    meter_count(state, invocation, count);
    if (engine->now < engine->scenario->end_micros) {
        counts->shed++;
        counts->shed_lately += engine->now >= quarter_end(engine->scenario, QUARTERS - 2);
    }
}

static void book(Engine *engine, StationState *state, int64_t from) {
    const Scenario *scenario = engine->scenario;
    StationCounts *counts = state->counts;
    double elapsed = (double)(engine->now - state->changed_at);
    MicrosSum busy_micros = (MicrosSum)round(state->busy_micros + state->busy * elapsed);
    MicrosSum queued_micros = (MicrosSum)round(state->queued_micros + state->queued * elapsed);
    counts->all_busy_micros += busy_micros;
    if (from >= scenario->warmup_micros) {
        counts->largest_queue = max_of(counts->largest_queue, (int64_t)state->peak_queue);
    }
    if (from < scenario->end_micros) {
        counts->busy_micros += from >= scenario->warmup_micros ? busy_micros : 0;
        counts->queued_micros[quarter_at(scenario, from)] += queued_micros;
        counts->last_queue = (int64_t)state->queued;
    }
    StationBucket *bucket = bucket_at(engine, state->index, from);
    if (bucket) {
        bucket->busy_micros += busy_micros;
        bucket->peak_queue = max_of(bucket->peak_queue, (int64_t)state->peak_queue);
    }
    // The time since the last change is booked now, and the next change will add it again.
    // `changed_at` must stay, because a CPU counts its tasks' service from there.
    state->busy_micros = -state->busy * elapsed;
    state->queued_micros = -state->queued * elapsed;
    state->peak_queue = state->queued;
}

static void book_all(Engine *engine) {
    for (int i = 0; i < engine->scenario->station_count; i++) {
        book(engine, &engine->stations[i], engine->last_checkpoint);
    }
    engine->last_checkpoint = engine->now;
}

static int64_t checkpoint_after(const Engine *engine, int64_t micros) {
    const Scenario *scenario = engine->scenario;
    if (micros >= scenario->end_micros) {
        return NEVER;
    }
    int64_t next = quarter_end(scenario, quarter_at(scenario, micros));
    if (scenario->warmup_micros > micros) {
        next = min_of(next, scenario->warmup_micros);
    }
    int64_t bucket_micros = engine->measurements.bucket_micros;
    return bucket_micros > 0 ? min_of(next, (micros / bucket_micros + 1) * bucket_micros) : next;
}

// A pool's clock only moves when it is used, so its idle threads may have yet to time out.
static void note_first_pool_sizes(Engine *engine) {
    for (int i = 0; i < engine->scenario->station_count; i++) {
        Pool *pool = &engine->stations[i].pool;
        if (engine->scenario->stations[i].kind == STATION_POOL) {
            pool_step(pool, max_of(engine->now - 1 - pool->now, 0), UNTIL_NONE);
            engine->measurements.stations[i].largest_size = pool->workers.size;
        }
    }
}

void meter_pass_checkpoint(Engine *engine) {
    engine->now = engine->next_checkpoint;
    if (engine->now == engine->scenario->warmup_micros) {
        note_first_pool_sizes(engine);
    }
    book_all(engine);
    engine->next_checkpoint = checkpoint_after(engine, engine->now);
}

void meter_finish(Engine *engine) {
    while (engine->next_checkpoint != NEVER) {
        meter_pass_checkpoint(engine);
    }
    book_all(engine);
}
