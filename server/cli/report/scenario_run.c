#include "server/cli/report/scenario_run.h"

#include "server/cli/report/figures.h"

enum { FEW_SOURCES = 3 };

// Of one source, or of several together.
typedef struct {
    double requests;
    double succeeded;
    double per_second;
    double p99_millis; // the highest
} Totals;

static const Totals NO_TOTALS = {.p99_millis = NAN};

static Totals with_source(Totals totals, json_t *source) {
    return (Totals){totals.requests + number_at(source, "requests"),
                    totals.succeeded + number_at(source, "succeeded"),
                    totals.per_second + number_at(source, "requestsPerSecond"),
                    fmax(totals.p99_millis, number_at(source, "responseMillis.p99"))};
}

static void set_recovery(Table *table, json_t *tree) {
    double seconds = number_at(tree, "recoverySeconds");
    table_set(table, "Recovery", CELL_FIGURE, seconds == 0 ? STYLE_FAINT : STYLE_NONE,
              figure_of_limit("recoverySeconds", seconds, NAN));
}

static void set_totals(Table *table, Totals totals, const char *p99_title, json_t *tree) {
    table_set_figure(table, "Requests/s", figure_number(totals.per_second));
    table_set_figure(table, "Failed",
                     figure_percent((totals.requests - totals.succeeded) / totals.requests));
    table_set_figure(table, p99_title, figure_millis(totals.p99_millis));
    set_recovery(table, tree);
}

void scenario_run_add_figures(Table *table, json_t *run) {
    json_t *sources = member_at(run, "sources");
    size_t count = json_object_size(sources);
    Totals totals = NO_TOTALS;
    size_t index = 0;
    const char *name;
    json_t *source;
    json_object_foreach (sources, name, source) {
        totals = with_source(totals, source);
        if (count > FEW_SOURCES) {
            continue;
        }
        if (index++ > 0) {
            table_add_row(table);
        }
        table_set_name(table, "Source", count > 1 ? name : NULL);
        set_totals(table, with_source(NO_TOTALS, source), "p99", source);
    }
    if (count > FEW_SOURCES) {
        set_totals(table, totals, "Worst p99", run);
    }
}

static const char *main_failure(json_t *source) {
    static const char *const WORDS[][2] = {
        {"timedOut", "timed out"},         {"rejected", "rejected"}, {"expired", "expired"},
        {"resourceTimedOut", "no permit"}, {"stuck", "stuck"},
    };
    const char *words = NULL;
    double most = 0;
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        double count = number_at(member_at(source, "failures"), WORDS[i][0]);
        words = count > most ? WORDS[i][1] : words;
        most = fmax(most, count);
    }
    return words;
}

static const char *p99_interval(json_t *source) {
    json_t *interval = member_at(source, "intervals.p99ResponseMillis");
    double low = json_number_value(json_array_get(interval, 0));
    double high = json_number_value(json_array_get(interval, 1));
    return high > low ? document_printf("%s to %s", figure_millis(low), figure_millis(high)) : NULL;
}

void scenario_run_write_sources(Page *page, json_t *run) {
    Table table = {0};
    const char *name;
    json_t *source;
    json_object_foreach (member_at(run, "sources"), name, source) {
        table_add_row(&table);
        table_set_name(&table, "Source", name);
        table_set_figure(&table, "Requests/s",
                         figure_number(number_at(source, "requestsPerSecond")));
        table_set_figure(&table, "Failed", figure_percent(number_at(source, "failedFraction")));
        table_set_words(&table, "Mostly", main_failure(source));
        table_set_figure(&table, "Mean", figure_millis(number_at(source, "responseMillis.mean")));
        table_set_figure(&table, "p50", figure_millis(number_at(source, "responseMillis.p50")));
        table_set_figure(&table, "p99", figure_millis(number_at(source, "responseMillis.p99")));
        table_set_figure(&table, "p99, 95% interval", p99_interval(source));
        set_recovery(&table, source);
    }
    table_write(page, "Requests, and the response times of those that succeed", &table);
}

// Over all sources. `weight` is NULL to add the values up, or else what to multiply each by.
static double bucket_sum(json_t *series, size_t bucket, const char *column, const char *weight) {
    double sum = 0;
    const char *name;
    json_t *source;
    json_object_foreach (member_at(series, "sources"), name, source) {
        double value = json_number_value(json_array_get(json_object_get(source, column), bucket));
        json_t *factor = weight ? json_array_get(json_object_get(source, weight), bucket) : NULL;
        sum += factor ? value * json_number_value(factor) : value;
    }
    return sum;
}

static double failed_fraction_at(json_t *series, size_t bucket) {
    return bucket_sum(series, bucket, "failed", NULL) /
           bucket_sum(series, bucket, "requests", NULL);
}

static double mean_response_at(json_t *series, size_t bucket) {
    return bucket_sum(series, bucket, "meanResponseMillis", "succeeded") /
           bucket_sum(series, bucket, "succeeded", NULL);
}

typedef struct {
    const char *label;
    double (*value_at)(json_t *series, size_t bucket);
    const char *(*word)(double value);
} Chart;

// A line that varies little says nothing that the tables do not, so it is left out.
static void add_chart(const Page *page, Buffer *text, json_t *series, const Chart *chart) {
    json_t *first = json_object_iter_value(json_object_iter(member_at(series, "sources")));
    size_t count = json_array_size(member_at(first, "requests"));
    double low = INFINITY;
    double high = 0;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, chart->value_at(series, i));
        high = fmax(high, chart->value_at(series, i));
    }
    if (high <= 4 * low) {
        return;
    }
    buffer_printf(text, "%-13s |", chart->label);
    for (size_t i = 0; i < count; i++) {
        buffer_add(text, figure_level(page, chart->value_at(series, i) / high));
    }
    buffer_printf(text, "| up to %s\n", chart->word(high));
}

void scenario_run_write_timeline(Page *page, json_t *run) {
    static const Chart CHARTS[] = {
        {"Failed", failed_fraction_at, figure_percent},
        {"Mean response", mean_response_at, figure_millis},
    };
    json_t *series = member_at(run, "series");
    Buffer text = {.allocator = document_scratch()};
    for (size_t i = 0; series && i < COUNT_OF(CHARTS); i++) {
        add_chart(page, &text, series, &CHARTS[i]);
    }
    if (text.length > 0) {
        page_heading(page, document_printf("Over time, with %s to a column",
                                           figure_millis(number_at(series, "bucketMillis"))));
        page_code(page, "text", buffer_string(&text));
    }
}

static void add_station(const Page *page, Table *table, json_t *station, const char *unit) {
    double size = number_at(station, "capacity");
    json_t *queue = member_at(station, "largestQueueSize");
    table_set_figure(table, "Size",
                     document_printf("%s %s%s", figure_number(size), unit, size == 1 ? "" : "s"));
    table_set_words(table, "In use", figure_bar(page, number_at(station, "utilization")));
    table_set_figure(table, "p99 wait", figure_millis(number_at(station, "waitMillis.p99")));
    table_set_figure(table, "Longest queue",
                     queue ? figure_number(json_number_value(queue)) : NULL);
}

void scenario_run_write_stations(Page *page, const char *heading, json_t *run) {
    static const char *const SECTIONS[][2] = {
        {"pools", "thread"}, {"resources", "permit"}, {"cpus", "core"}};
    Table table = {0};
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        const char *name;
        json_t *station;
        json_object_foreach (member_at(run, SECTIONS[i][0]), name, station) {
            const char *path = document_printf("%s.%s", SECTIONS[i][0], name);
            table_add_row(&table);
            table_set_name(&table, "Name", path);
            add_station(page, &table, station, SECTIONS[i][1]);
            table_set(&table, "", CELL_WORDS, STYLE_WARNING,
                      strcmp(path, string_at(run, "bottleneck")) == 0 ? "bottleneck" : NULL);
        }
    }
    table_write(page, heading, &table);
}

static const char *activity_of(const char *key) {
    if (strchr(key, '.')) {
        return document_printf("waiting for %s", key);
    }
    return strcmp(key, "work") == 0 ? "its own steps" : "earlier attempts";
}

// Over all sources, so that it stays short. Parts under half a percent are left out.
void scenario_run_write_breakdown(Page *page, json_t *run) {
    json_t *sums = json_object();
    double succeeded = 0;
    double total = 0;
    const char *name;
    const char *key;
    json_t *source;
    json_t *value;
    json_object_foreach (member_at(run, "sources"), name, source) {
        succeeded += number_at(source, "succeeded");
        json_object_foreach (member_at(source, "breakdown"), key, value) {
            double sum = json_number_value(value) * number_at(source, "succeeded");
            total += sum;
            json_object_set(sums, key,
                            json_real(json_number_value(json_object_get(sums, key)) + sum));
        }
    }
    Table table = {0};
    json_object_foreach (sums, key, value) {
        if (json_number_value(value) > 0.005 * total) {
            table_add_row(&table);
            table_set_words(&table, "Spent on", activity_of(key));
            table_set_figure(&table, "Mean", figure_millis(json_number_value(value) / succeeded));
            table_set_words(&table, "Share", figure_bar(page, json_number_value(value) / total));
        }
    }
    if (table.rows.count > 1) {
        table_write(page, "Where the time of a successful request goes", &table);
    }
}
