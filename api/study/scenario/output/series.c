// A run's timelines, as JSON. Counts are totals over all replications.
#include "api/base/clock.h"
#include "api/base/json_writer.h"
#include "api/study/scenario/output/report.h"

// Three decimals are enough for a chart, and keep a long timeline short.
static double shortened(double value) {
    return round(value * 1000) / 1000;
}

static double mean_millis(MicrosSum micros, int64_t count) {
    return count > 0 ? shortened(histogram_mean_millis(micros, count)) : NAN;
}

static void write_source(Buffer *out, const Measurements *totals, int source) {
    static const char *const NAMES[] = {"requests", "succeeded", "failed", "meanResponseMillis",
                                        "maxResponseMillis"};
    json_begin_object(out, totals->scenario->sources[source].name);
    for (size_t column = 0; column < COUNT_OF(NAMES); column++) {
        json_begin_array(out, NAMES[column]);
        for (int64_t i = 0; i < totals->bucket_count; i++) {
            const SourceBucket *bucket = &totals->source_buckets[source * totals->bucket_count + i];
            double values[COUNT_OF(NAMES)] = {
                (double)bucket->requests,
                (double)bucket->succeeded,
                (double)(bucket->requests - bucket->succeeded),
                mean_millis(bucket->response_micros, bucket->succeeded),
                bucket->succeeded > 0 ? to_millis(bucket->max_response_micros) : NAN,
            };
            json_write_real(out, NULL, values[column]);
        }
        json_end_array(out);
    }
    json_end_object(out);
}

static void write_station(Buffer *out, const Measurements *totals, int station) {
    static const char *const NAMES[] = {"utilization", "peakQueue", "meanWaitMillis"};
    const Scenario *scenario = totals->scenario;
    double units = scenario->stations[station].capacity * scenario->replications;
    json_begin_object(out, scenario->stations[station].name);
    for (size_t column = 0; column < COUNT_OF(NAMES); column++) {
        json_begin_array(out, NAMES[column]);
        for (int64_t i = 0; i < totals->bucket_count; i++) {
            const StationBucket *bucket =
                &totals->station_buckets[station * totals->bucket_count + i];
            double micros = fmin((double)totals->bucket_micros,
                                 (double)(scenario->end_micros - i * totals->bucket_micros));
            double values[COUNT_OF(NAMES)] = {
                micros > 0 ? shortened((double)bucket->busy_micros / micros / units) : 0,
                (double)bucket->peak_queue,
                mean_millis(bucket->wait_micros, bucket->started),
            };
            json_write_real(out, NULL, values[column]);
        }
        json_end_array(out);
    }
    json_end_object(out);
}

void report_write_series(Buffer *out, const ScenarioRun *run) {
    const Scenario *scenario = run->scenario;
    json_begin_object(out, "series");
    json_write_real(out, "bucketMillis", to_millis(run->totals.bucket_micros));
    json_write_int(out, "replications", scenario->replications);
    json_begin_object(out, "sources");
    for (int i = 0; i < scenario->source_count; i++) {
        write_source(out, &run->totals, i);
    }
    json_end_object(out);
    for (StationKind kind = 0; kind < STATION_KIND_COUNT; kind++) {
        json_begin_object(out, STATION_SECTIONS[kind]);
        for (int i = 0; i < scenario->station_count; i++) {
            if (scenario->stations[i].kind == kind) {
                write_station(out, &run->totals, i);
            }
        }
        json_end_object(out);
    }
    json_end_object(out);
}
