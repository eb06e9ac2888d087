#include "core/scenario/measurements.h"

#include "core/base/minmax.h"

// How many items each array has.
typedef struct {
    size_t sources;
    size_t stations;
    size_t delays;
    size_t source_buckets;
    size_t station_buckets;
    size_t histograms;
} Lengths;

static Lengths lengths_of(const Measurements *measurements) {
    size_t sources = (size_t)measurements->scenario->source_count;
    size_t stations = (size_t)measurements->scenario->station_count;
    size_t buckets = (size_t)measurements->bucket_count;
    return (Lengths){sources,           stations,           sources * (stations + 1),
                     sources * buckets, stations * buckets, sources + stations};
}

static void set_response_limits(Measurements *measurements) {
    const Scenario *scenario = measurements->scenario;
    for (int i = 0; i < scenario->source_count; i++) {
        double millis = scenario->sources[i].objective.limits[LIMIT_P99_RESPONSE];
        measurements->histograms[i].limit_micros = histogram_limit_micros(millis);
    }
}

bool measurements_init(Measurements *measurements, const Scenario *scenario, int64_t bucket_count,
                       Allocator *allocator) {
    *measurements = (Measurements){.scenario = scenario};
    if (bucket_count > 0) {
        int64_t bucket_micros = (scenario->end_micros + bucket_count - 1) / bucket_count;
        measurements->bucket_count = bucket_count;
        measurements->bucket_micros = bucket_micros;
    }
    Lengths lengths = lengths_of(measurements);
    bool has_memory =
        ITEMS_ALLOC(allocator, measurements->sources, lengths.sources) &&
        ITEMS_ALLOC(allocator, measurements->stations, lengths.stations) &&
        ITEMS_ALLOC(allocator, measurements->delay_micros, lengths.delays) &&
        ITEMS_ALLOC(allocator, measurements->source_buckets, lengths.source_buckets) &&
        ITEMS_ALLOC(allocator, measurements->station_buckets, lengths.station_buckets) &&
        ITEMS_ALLOC(allocator, measurements->histograms, lengths.histograms);
    if (has_memory) {
        set_response_limits(measurements);
    }
    return has_memory;
}

void measurements_free_histograms(Measurements *measurements, Allocator *allocator) {
    ITEMS_FREE(allocator, measurements->histograms, lengths_of(measurements).histograms);
    measurements->histograms = NULL;
}

void measurements_destroy(Measurements *measurements, Allocator *allocator) {
    if (!measurements->scenario) {
        return;
    }
    Lengths lengths = lengths_of(measurements);
    measurements_free_histograms(measurements, allocator);
    ITEMS_FREE(allocator, measurements->sources, lengths.sources);
    ITEMS_FREE(allocator, measurements->stations, lengths.stations);
    ITEMS_FREE(allocator, measurements->delay_micros, lengths.delays);
    ITEMS_FREE(allocator, measurements->source_buckets, lengths.source_buckets);
    ITEMS_FREE(allocator, measurements->station_buckets, lengths.station_buckets);
    *measurements = (Measurements){0};
}

void source_counts_add(SourceCounts *total, const SourceCounts *part) {
    total->requests += part->requests;
    total->attempts += part->attempts;
    for (size_t i = 0; i < FAILURE_COUNT; i++) {
        total->outcomes[i] += part->outcomes[i];
    }
}

static void add_station(StationCounts *total, const StationCounts *part) {
    for (size_t i = 0; i < STATION_COUNT_KINDS; i++) {
        total->counts[i] += part->counts[i];
    }
    for (size_t i = 0; i < QUARTERS; i++) {
        total->queued_micros[i] += part->queued_micros[i];
    }
    total->largest_size = max_of(total->largest_size, part->largest_size);
    total->largest_queue = max_of(total->largest_queue, part->largest_queue);
    total->busy_micros += part->busy_micros;
    total->all_busy_micros += part->all_busy_micros;
    total->last_queue += part->last_queue;
    total->shed += part->shed;
    total->shed_lately += part->shed_lately;
}

static void add_source_bucket(SourceBucket *total, const SourceBucket *part) {
    total->requests += part->requests;
    total->succeeded += part->succeeded;
    total->response_micros += part->response_micros;
    total->max_response_micros = max_of(total->max_response_micros, part->max_response_micros);
}

static void add_station_bucket(StationBucket *total, const StationBucket *part) {
    total->started += part->started;
    total->wait_micros += part->wait_micros;
    total->busy_micros += part->busy_micros;
    total->peak_queue = max_of(total->peak_queue, part->peak_queue);
}

void measurements_add(Measurements *total, const Measurements *part) {
    Lengths lengths = lengths_of(total);
    for (size_t i = 0; i < lengths.sources; i++) {
        source_counts_add(&total->sources[i], &part->sources[i]);
    }
    for (size_t i = 0; i < lengths.stations; i++) {
        add_station(&total->stations[i], &part->stations[i]);
    }
    for (size_t i = 0; i < lengths.delays; i++) {
        total->delay_micros[i] += part->delay_micros[i];
    }
    for (size_t i = 0; i < lengths.source_buckets; i++) {
        add_source_bucket(&total->source_buckets[i], &part->source_buckets[i]);
    }
    for (size_t i = 0; i < lengths.station_buckets; i++) {
        add_station_bucket(&total->station_buckets[i], &part->station_buckets[i]);
    }
    for (size_t i = 0; i < lengths.histograms; i++) {
        histogram_merge(&total->histograms[i], &part->histograms[i]);
    }
    total->work_micros += part->work_micros;
    total->wasted_micros += part->wasted_micros;
    total->background_tasks += part->background_tasks;
    total->background_successes += part->background_successes;
    total->events += part->events;
}
