#include "api/sim/figures.h"

#include <assert.h>

#include "api/sim/settings.h"

static const char POOL[] = "pool";

static Figure *add(Figures *figures, const char *group, const char *name, double number) {
    assert(figures->count < RUN_FIGURES);
    figures->items[figures->count] = (Figure){.group = group, .name = name, .number = number};
    return &figures->items[figures->count++];
}

static Figure *add_setting(Figures *figures, Setting setting, double number) {
    return add(figures, POOL, axis_name(setting), number);
}

Figures pool_figures(const Config *config) {
    Figures figures = {0};
    add_setting(&figures, SETTING_MODEL, 0)->word = MODEL_NAMES[config->model];
    add_setting(&figures, SETTING_CORE_SIZE, (double)config->core_size);
    add_setting(&figures, SETTING_MAX_SIZE, (double)config->max_size);
    add_setting(&figures, SETTING_KEEP_ALIVE, to_millis(config->keep_alive_steps));
    add_setting(&figures, SETTING_QUEUE_CAPACITY, (double)config->queue_capacity);
    add_setting(&figures, SETTING_POLICY, 0)->word = POLICY_NAMES[config->policy];
    Figure *timeout = add_setting(&figures, SETTING_CORE_TIMEOUT, 0);
    timeout->word = config->allow_core_timeout ? "true" : "false";
    timeout->is_boolean = true;
    return figures;
}

static void add_count(Figures *figures, const char *name, int64_t count) {
    add(figures, NULL, name, (double)count);
}

static void add_spread(Figures *figures, const char *group, const Spread *spread) {
    add(figures, group, "mean", spread->mean_millis);
    add(figures, group, "p50", to_millis(spread->p50_micros));
    add(figures, group, "p90", to_millis(spread->p90_micros));
    add(figures, group, "p99", to_millis(spread->p99_micros));
    add(figures, group, "p999", to_millis(spread->p999_micros));
    add(figures, group, "max", to_millis(spread->max_micros));
}

static void add_minute(Figures *figures, const char *group, const Minute *minute) {
    add(figures, group, "startMillis", to_millis(minute->start_micros));
    add(figures, group, "meanWaitMillis", mean_millis(minute->wait_micros, minute->started));
    add(figures, group, "maxWaitMillis", to_millis(minute->max_wait_micros));
    add(figures, group, "lostFraction", minute_lost_fraction(minute));
}

Figures run_figures(const RunResult *result) {
    const Scenario *scenario = &result->setup.scenario;
    const Tally *tally = &result->tally;
    Figures figures = pool_figures(&scenario->config);
    add(&figures, NULL, axis_name(AXIS_LOAD_FACTOR), scenario->scale.load_factor);
    add(&figures, NULL, axis_name(AXIS_DURATION_FACTOR), scenario->scale.duration_factor);
    add_count(&figures, "submitted", tally->submitted);
    add_count(&figures, "completed", tally->events[EVENT_COMPLETED]);
    add_count(&figures, "rejected", tally->events[EVENT_REJECTED]);
    add_count(&figures, "discarded", tally->events[EVENT_DISCARDED]);
    add_count(&figures, "dropped", tally->events[EVENT_DROPPED]);
    add_count(&figures, "callerRan", tally->events[EVENT_CALLER_RAN]);
    add(&figures, NULL, "lostFraction", result_lost_fraction(result));
    add_spread(&figures, "waitMillis", &result->wait);
    add_spread(&figures, "responseMillis", &result->response);
    add_minute(&figures, "worstMinute", &result->worst_minute);
    add_count(&figures, "largestPoolSize", tally->largest_pool_size);
    add(&figures, NULL, "meanPoolSize", result->mean_pool_size);
    add_count(&figures, "threadsCreated", tally->events[EVENT_THREAD_ADDED]);
    add_count(&figures, "largestQueueSize", tally->largest_queue_size);
    add(&figures, NULL, "meanQueueSize", result->mean_queue_size);
    add(&figures, NULL, "utilization", result->utilization);
    return figures;
}

void add_figure_value(Text *out, const Figure *figure) {
    if (figure->word) {
        text_add(out, figure->word);
    } else {
        text_printf(out, "%.15g", figure->number);
    }
}
