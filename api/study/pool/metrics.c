#include "api/study/pool/metrics.h"

#include <assert.h>
#include <stdio.h>

#include "api/study/pool/settings.h"

static const char POOL[] = "pool";

static Metric *add(Metrics *metrics, const char *group, const char *name, double number) {
    assert(metrics->count < RUN_METRICS);
    metrics->items[metrics->count] = (Metric){.group = group, .name = name, .number = number};
    return &metrics->items[metrics->count++];
}

static Metric *add_setting(Metrics *metrics, Setting setting, double number) {
    return add(metrics, POOL, settings_axis_name(setting), number);
}

Metrics metrics_of_pool(const Config *config) {
    Metrics metrics = {0};
    add_setting(&metrics, SETTING_MODEL, 0)->word = MODEL_NAMES[config->model];
    add_setting(&metrics, SETTING_CORE_SIZE, (double)config->core_size);
    add_setting(&metrics, SETTING_MAX_SIZE, (double)config->max_size);
    add_setting(&metrics, SETTING_KEEP_ALIVE, to_millis(config->keep_alive_steps));
    add_setting(&metrics, SETTING_QUEUE_CAPACITY, (double)config->queue_capacity);
    add_setting(&metrics, SETTING_POLICY, 0)->word = POLICY_NAMES[config->policy];
    Metric *timeout = add_setting(&metrics, SETTING_CORE_TIMEOUT, 0);
    timeout->word = config->allow_core_timeout ? "true" : "false";
    timeout->is_boolean = true;
    return metrics;
}

static void add_count(Metrics *metrics, const char *name, int64_t count) {
    add(metrics, NULL, name, (double)count);
}

static void add_percentiles(Metrics *metrics, const char *group, const Percentiles *percentiles) {
    add(metrics, group, "mean", percentiles->mean_millis);
    add(metrics, group, "p50", to_millis(percentiles->p50_micros));
    add(metrics, group, "p90", to_millis(percentiles->p90_micros));
    add(metrics, group, "p99", to_millis(percentiles->p99_micros));
    add(metrics, group, "p999", to_millis(percentiles->p999_micros));
    add(metrics, group, "max", to_millis(percentiles->max_micros));
}

static void add_minute(Metrics *metrics, const char *group, const Minute *minute) {
    add(metrics, group, "startMillis", to_millis(minute->start_micros));
    add(metrics, group, "meanWaitMillis",
        histogram_mean_millis(minute->wait_micros, minute->started));
    add(metrics, group, "maxWaitMillis", to_millis(minute->max_wait_micros));
    add(metrics, group, "lostFraction", minute_lost_fraction(minute));
}

Metrics metrics_of_run(const RunResult *result) {
    const RunConfig *run_config = &result->setup.run_config;
    const Counters *counters = &result->counters;
    Metrics metrics = metrics_of_pool(&run_config->config);
    add(&metrics, NULL, settings_axis_name(AXIS_LOAD_FACTOR), run_config->scale.load_factor);
    add(&metrics, NULL, settings_axis_name(AXIS_DURATION_FACTOR),
        run_config->scale.duration_factor);
    add_count(&metrics, "submitted", counters->submitted);
    add_count(&metrics, "completed", counters->events[EVENT_COMPLETED]);
    add_count(&metrics, "rejected", counters->events[EVENT_REJECTED]);
    add_count(&metrics, "discarded", counters->events[EVENT_DISCARDED]);
    add_count(&metrics, "dropped", counters->events[EVENT_DROPPED]);
    add_count(&metrics, "callerRan", counters->events[EVENT_CALLER_RAN]);
    add(&metrics, NULL, "lostFraction", run_lost_fraction(result));
    add_percentiles(&metrics, "waitMillis", &result->wait);
    add_percentiles(&metrics, "responseMillis", &result->response);
    add_minute(&metrics, "worstMinute", &result->worst_minute);
    add_count(&metrics, "largestPoolSize", counters->largest_pool_size);
    add(&metrics, NULL, "meanPoolSize", result->mean_pool_size);
    add_count(&metrics, "threadsCreated", counters->events[EVENT_THREAD_ADDED]);
    add_count(&metrics, "largestQueueSize", counters->largest_queue_size);
    add(&metrics, NULL, "meanQueueSize", result->mean_queue_size);
    add(&metrics, NULL, "utilization", result->utilization);
    return metrics;
}

MetricText metric_format(const Metric *metric) {
    MetricText value;
    if (metric->word) {
        snprintf(value.text, sizeof value.text, "%s", metric->word);
    } else {
        snprintf(value.text, sizeof value.text, "%.15g", metric->number);
    }
    return value;
}
