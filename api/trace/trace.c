#include <inttypes.h>

#include "api/trace/access_log.h"
#include "api/trace/reader.h"

TraceReader *trace_open(const Parameter *options, size_t option_count, uint64_t seed,
                        Allocator *allocator, Problem *problem) {
    TraceReader *reader = allocator_alloc(allocator, sizeof *reader);
    if (!reader) {
        problem_out_of_memory(problem);
        return NULL;
    }
    reader->lines.held.allocator = allocator;
    reader->opening = (Opening){.options = &reader->options,
                                .splitter = &reader->splitter,
                                .layout = &reader->collector.layout,
                                .previous = {.allocator = allocator}};
    splitter_init(&reader->splitter, &reader->row, allocator);
    reader->collector.allocator = allocator;
    reader->collector.options = &reader->options;
    reader->arrangement.seed = seed;
    if (!trace_options_read(&reader->options, options, option_count, problem)) {
        trace_close(reader);
        return NULL;
    }
    return reader;
}

static bool explain_open_quote(const TraceReader *reader, const char *option, Problem *problem) {
    return problem_set(problem, PROBLEM_INVALID, option,
                       "Line %" PRIu64
                       " opens a quote that does not close at the end of a cell. Close "
                       "it, or remove it%s.",
                       reader->row.line, option ? ", or pass skipBadRows=true" : "");
}

static bool read_row(TraceReader *reader, Slice line, Problem *problem) {
    if (reader->collector.layout.format == FORMAT_ACCESS_LOG) {
        access_log_split(line, reader->lines.number, &reader->row);
        return collect_log_row(&reader->collector, &reader->row, problem);
    }
    switch (split_line(&reader->splitter, line, reader->lines.number)) {
    case SPLIT_DONE:
        return collect_table_row(&reader->collector, &reader->row, problem);
    case SPLIT_IN_QUOTES:
        return true;
    case SPLIT_STRAY_QUOTE:
        return explain_open_quote(reader, NULL, problem);
    default:
        return problem_out_of_memory(problem);
    }
}

// Any line may have a byte-order mark, where files were joined.
static Slice without_mark(Slice line) {
    return slice_after(line, byte_order_mark_length(line.text, line.length));
}

static bool read_opening(TraceReader *reader, Slice line, Problem *problem) {
    Opening *opening = &reader->opening;
    return opening_read(opening, line, reader->lines.number, problem) &&
           (!opening->is_found || opening->layout->has_header || read_row(reader, line, problem));
}

static bool explain_long_line(const TraceReader *reader, Slice line, Problem *problem) {
    return opening_check_signature(&reader->opening, line, problem) &&
           problem_set(
               problem, PROBLEM_INVALID, NULL,
               "Line %" PRIu64 " is longer than 1 MiB, which is the limit.%s", reader->lines.number,
               reader->lines.number == 1 ? " If its line ends are lost, " USE_DATA_BINARY : "");
}

static inline bool read_line(TraceReader *reader, Slice whole_line, Problem *problem) {
    Slice line = without_mark(whole_line);
    if (whole_line.length > MAX_ROW_BYTES) {
        return explain_long_line(reader, line, problem);
    }
    return reader->opening.is_found ? read_row(reader, line, problem)
                                    : read_opening(reader, line, problem);
}

bool trace_feed(TraceReader *reader, const char *bytes, size_t length, Problem *problem) {
    if (length == 0) {
        return true;
    }
    lines_feed(&reader->lines, (Slice){bytes, length});
    for (Slice line; lines_next(&reader->lines, &line);) {
        if (!read_line(reader, line, problem)) {
            return false;
        }
    }
    return !reader->lines.held.failed || problem_out_of_memory(problem);
}

static bool read_last_line(TraceReader *reader, Problem *problem) {
    Slice line;
    if (lines_last(&reader->lines, &line)) {
        bool is_only = reader->lines.number == 1;
        if ((is_only && !opening_check_only_line(&reader->opening, without_mark(line), problem)) ||
            !read_line(reader, line, problem)) {
            return false;
        }
    }
    if (!reader->splitter.in_quotes) {
        return reader->opening.is_found || opening_explain(&reader->opening, problem);
    }
    if (reader->row.line < reader->lines.number) {
        return explain_open_quote(reader, NULL, problem);
    }
    Problem cut_short;
    explain_open_quote(reader, "skipBadRows", &cut_short);
    return collect_bad_row(&reader->collector, &cut_short, problem);
}

bool trace_finish(TraceReader *reader, Recording *recording, Problem *problem) {
    Collector *collector = &reader->collector;
    if (!read_last_line(reader, problem) ||
        !collector_finish(collector, reader->opening.delimiter, problem)) {
        return false;
    }
    reader->arrangement = (Arrangement){.tasks = collector->tasks.items,
                                        .count = collector->tasks.count,
                                        .stamps_are_ends = !collector->layout.start.present,
                                        .may_scatter = reader->options.spread,
                                        .seed = reader->arrangement.seed};
    *recording = (Recording){collector->tasks.items, collector->tasks.count};
    return arrange_arrivals(&reader->arrangement, collector->allocator) ||
           problem_out_of_memory(problem);
}

void trace_close(TraceReader *reader) {
    if (!reader) {
        return;
    }
    Allocator *allocator = reader->collector.allocator;
    ARRAY_FREE(allocator, reader->collector.tasks);
    splitter_free(&reader->splitter);
    buffer_free(&reader->opening.previous);
    buffer_free(&reader->lines.held);
    trace_options_free(&reader->options);
    allocator_free(allocator, reader, sizeof *reader);
}
