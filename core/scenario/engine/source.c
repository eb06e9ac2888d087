// Where requests come from, and where their outcomes are counted.
#include "core/scenario/engine/internal.h"

// By name, so that adding a source or moving it leaves the traffic of the others alone.
static uint64_t source_seed(const Engine *engine, const Source *source) {
    uint64_t seed =
        derive_seed(derive_seed(engine->scenario->seed, 0), (uint64_t)engine->setup.replication);
    for (const char *letter = source->name; *letter; letter++) {
        seed = derive_seed(seed, (unsigned char)*letter);
    }
    return seed;
}

static void await_arrival(Engine *engine, SourceState *state) {
    double due = arrivals_next_micros(&state->arrivals, &engine->ziggurat);
    if (due < (double)engine->scenario->end_micros) {
        engine_set_timer(engine, &state->timer, TIMER_SOURCE, (int64_t)due);
    }
}

// A Poisson count passes this bound less than once in a billion runs.
static double most_requests(const Scenario *scenario, const Source *source) {
    if (source->kind == SOURCE_USERS) {
        return INFINITY;
    }
    double expected = scenario_expected_arrivals(scenario, source, 0, scenario->end_micros);
    return expected + 6 * sqrt(expected) + 12;
}

bool source_must_miss(const Engine *engine, const SourceState *state) {
    const int64_t *outcomes = engine->measurements.sources[state->index].outcomes;
    int64_t failed = 0;
    for (int failure = FAILURE_NONE + 1; failure < FAILURE_COUNT; failure++) {
        failed += outcomes[failure];
    }
    double allowed = state->source->objective.limits[LIMIT_FAILED_FRACTION];
    int64_t slow = engine->measurements.histograms[state->index].over_limit;
    return (failed > 0 && (allowed == 0 || (double)failed > allowed * state->most_requests)) ||
           (double)slow > 0.01 * state->most_requests;
}

void source_init(Engine *engine, int index) {
    const Source *source = &engine->scenario->sources[index];
    uint64_t seed = source_seed(engine, source);
    SourceState *state = &engine->sources[index];
    *state = (SourceState){
        .source = source,
        .index = index,
        .seed = derive_seed(seed, 0),
        .arrivals = {source, engine->scenario->load_factor, .rng = {derive_seed(seed, 1)}},
        .most_requests = most_requests(engine->scenario, source),
        .seconds = {SECOND_MICROS, .wider = &engine->seconds},
    };
    if (source->kind == SOURCE_USERS) {
        state->users_to_start = scenario_users(engine->scenario, source);
        engine_set_timer(engine, &state->timer, TIMER_SOURCE, 0);
    } else {
        await_arrival(engine, state);
    }
}

static Call *create_request(Engine *engine, SourceState *state) {
    uint32_t number = state->next_number++;
    Call *request = slab_take(&engine->calls);
    *request = (Call){
        .seed = derive_seed(state->seed, number),
        .request_number = number,
        .source = (int16_t)state->index,
        .is_in_use = true,
    };
    return request;
}

static void think(Engine *engine, SourceState *state) {
    Call *request = create_request(engine, state);
    double micros = durations_draw(&state->source->think, &(Rng){~request->seed}, &engine->ziggurat,
                                   request->request_number);
    int64_t due = engine->now + whole_micros(micros);
    if (due < engine->scenario->end_micros) {
        engine_set_timer(engine, &request->timer, TIMER_THINK, due);
    } else {
        call_free(engine, request);
    }
}

void source_fire(Engine *engine, SourceState *state) {
    if (state->source->kind != SOURCE_USERS) {
        source_send(engine, create_request(engine, state));
        await_arrival(engine, state);
        return;
    }
    think(engine, state);
    if (--state->users_to_start > 0) {
        engine_set_timer(engine, &state->timer, TIMER_SOURCE, 0);
    }
}

void source_send(Engine *engine, Call *request) {
    request->is_measured = engine->now >= engine->scenario->warmup_micros;
    if (request->is_measured) {
        CohortMeter *meter = &engine->sources[request->source].seconds;
        request->cohort = cohort_join(meter, &engine->cohorts, engine->now);
        engine->measurements.sources[request->source].requests++;
    }
    call_start(engine, request);
}

static void count_in_timeline(Engine *engine, const Call *request, Failure failure) {
    const Measurements *measurements = &engine->measurements;
    SourceBucket *bucket =
        &measurements->source_buckets[request->source * measurements->bucket_count +
                                      request->began_at / measurements->bucket_micros];
    bucket->requests++;
    if (failure == FAILURE_NONE) {
        int64_t response = engine->now - request->began_at;
        bucket->succeeded++;
        bucket->response_micros += response;
        bucket->max_response_micros = max_of(bucket->max_response_micros, response);
    }
}

static void count_outcome(Engine *engine, const Call *request, Failure failure,
                          const Invocation *last) {
    Measurements *measurements = &engine->measurements;
    measurements->sources[request->source].outcomes[failure]++;
    int64_t response = failure == FAILURE_NONE ? engine->now - request->began_at : -1;
    cohort_count_outcome(request->cohort, &engine->cohorts, response);
    if (failure != FAILURE_NONE) {
        return;
    }
    histogram_add(&measurements->histograms[request->source], response);
    for (const Delay *delay = last->delays; delay; delay = delay->next) {
        *measurements_delay(measurements, request->source, delay->cause) += delay->micros;
    }
}

void source_end_request(Engine *engine, Call *request, Failure failure, const Invocation *last) {
    SourceState *state = &engine->sources[request->source];
    state->failures += failure != FAILURE_NONE;
    if (request->is_measured) {
        count_outcome(engine, request, failure, last);
    }
    if (engine->measurements.bucket_count > 0) {
        count_in_timeline(engine, request, failure);
    }
    call_free(engine, request);
    if (state->source->kind == SOURCE_USERS && failure != FAILURE_STUCK) {
        think(engine, state);
    }
}
