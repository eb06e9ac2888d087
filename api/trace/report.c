// What a reply says about how its trace was read.
#include <inttypes.h>
#include <stdio.h>

#include "api/base/clock.h"
#include "api/json/writer.h"
#include "api/trace/reader.h"

enum { DETAIL_SIZE = 768, POSITION_SIZE = 24 };

static const char *const FORMAT_NAMES[] = {
    [FORMAT_TABLE] = "TABLE",
    [FORMAT_JMETER] = "JMETER",
    [FORMAT_K6] = "K6",
    [FORMAT_HEY] = "HEY",
    [FORMAT_AZURE_FUNCTIONS] = "AZURE_FUNCTIONS",
    [FORMAT_ACCESS_LOG] = "ACCESS_LOG",
};

static void put_column(Text *out, const char *key, const Column *column) {
    char position[POSITION_SIZE];
    snprintf(position, sizeof position, "%zu", column->index + 1);
    if (column->present) {
        put_string(out, key, *column->name ? column->name : position);
    } else {
        put_null(out, key);
    }
}

void trace_render_source(const TraceReader *reader, Text *out) {
    const Collector *collector = &reader->collector;
    const Layout *layout = &collector->layout;
    begin_object(out, "source");
    put_name(out, "format", FORMAT_NAMES[layout->format]);
    put_column(out, "startColumn", &layout->start);
    put_column(out, "endColumn", &layout->end);
    put_column(out, "durationColumn", &layout->duration);
    put_name(out, "timeUnit",
             unit_symbol(layout->start.present ? layout->start.unit_used : layout->end.unit_used));
    put_name(out, "durationUnit", unit_symbol(layout->duration.unit_used));
    put_int(out, "rows",
            (int64_t)(collector->tasks.count + collector->filtered_rows + collector->skipped_rows));
    put_int(out, "filteredRows", (int64_t)collector->filtered_rows);
    put_int(out, "skippedRows", (int64_t)collector->skipped_rows);
    put_int(out, "failedRows", (int64_t)collector->failed_rows);
    end_object(out);
}

static void put_warning(Text *out, const char *code, const char *detail) {
    begin_object(out, NULL);
    put_name(out, "code", code);
    put_string(out, "detail", detail);
    end_object(out);
}

static void warn_if_coarse(const Arrivals *arrivals, Text *out) {
    char detail[DETAIL_SIZE] = "";
    const char *period = arrivals->scattered_micros > MICROS_PER_SECOND ? "minute" : "second";
    if (arrivals->scattered_micros > 0) {
        snprintf(detail, sizeof detail,
                 "The timestamps are whole %ss that several tasks share, which would fake a burst "
                 "each %s. All %zu tasks were scattered at random within their %s, so real bursts "
                 "shorter than that are lost. Record finer times, or pass spread=false to keep "
                 "them as written.",
                 period, period, arrivals->count, period);
    }
    size_t used = strlen(detail);
    if (arrivals->timeless_tasks > 0) {
        snprintf(detail + used, sizeof detail - used,
                 "%sThe durations are whole seconds, and %zu of %zu are 0. That may hide much of "
                 "the work, and so understate the threads needed. Record finer durations.",
                 used > 0 ? " " : "", arrivals->timeless_tasks, arrivals->count);
    }
    if (*detail) {
        put_warning(out, "COARSE_TIMESTAMPS", detail);
    }
}

void trace_render_warnings(const TraceReader *reader, Text *out) {
    const Collector *collector = &reader->collector;
    char detail[DETAIL_SIZE];
    if (collector->layout.has_latencies) {
        put_warning(out, "DURATIONS_INCLUDE_WAIT",
                    "These durations are latencies that a client saw. They include network time "
                    "and any wait in the server's queue, so they overstate the threads needed. "
                    "And a closed-loop tester, whose users each wait for their reply, never sends "
                    "more at once than it has users; real traffic may.");
    }
    if (collector->failed_rows > 0) {
        snprintf(detail, sizeof detail,
                 "%" PRIu64 " of %zu tasks are requests that failed. They are included, though a "
                 "quick error or a timeout may take a very different time from real work. "
                 "where=column:value can leave them out.",
                 collector->failed_rows, collector->tasks.count);
        put_warning(out, "FAILED_ROWS", detail);
    }
    warn_if_coarse(&reader->arrivals, out);
}
