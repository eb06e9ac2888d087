#include "tests/api/trace/reading.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_OPTIONS = 16 };

static size_t split_query(char *query, Parameter options[MAX_OPTIONS]) {
    size_t count = 0;
    for (char *value; count < MAX_OPTIONS && (value = strsep(&query, "&"));) {
        const char *name = strsep(&value, "=");
        if (value) {
            options[count++] = (Parameter){name, value};
        }
    }
    return count;
}

// Each piece is a block of its own, so a sanitizer sees a read past it, or after it is gone.
static bool feed(TraceReader *reader, TraceInput input, Problem *problem) {
    bool ok = true;
    for (size_t at = 0, length; ok && at < input.length; at += length) {
        length = input.length - at;
        length = input.piece_bytes > 0 && input.piece_bytes < length ? input.piece_bytes : length;
        char *piece = memcpy(malloc(length), input.bytes + at, length);
        ok = trace_feed(reader, piece, length, problem);
        free(piece);
    }
    return ok;
}

static void keep(const TraceReader *reader, Recording recording, Reading *reading) {
    size_t size = recording.count * sizeof *recording.tasks;
    reading->tasks = memcpy(malloc(size), recording.tasks, size);
    reading->count = recording.count;
    Allocator system = allocator_system();
    Buffer text = {.allocator = &system};
    trace_write_source(reader, &text);
    snprintf(reading->source, sizeof reading->source, "%s", buffer_string(&text));
    buffer_free(&text);
    Warnings warnings = warnings_empty(&system);
    trace_add_warnings(reader, &warnings);
    if (warnings.list.count > 0) {
        warnings_write_json(&warnings, &text);
    }
    warnings_free(&warnings);
    snprintf(reading->warnings, sizeof reading->warnings, "%s", buffer_string(&text));
    buffer_free(&text);
}

Reading read_trace_input(TraceInput input) {
    Allocator system = allocator_system();
    char *query = strdup(input.query ? input.query : "");
    Parameter options[MAX_OPTIONS];
    size_t count = split_query(query, options);
    Reading reading = {0};
    TraceReader *reader = trace_open(options, count, input.seed,
                                     input.allocator ? input.allocator : &system, &reading.problem);
    Recording recording;
    if (reader && feed(reader, input, &reading.problem) &&
        trace_finish(reader, &recording, &reading.problem)) {
        keep(reader, recording, &reading);
    }
    trace_close(reader);
    free(query);
    return reading;
}

bool readings_equal(const Reading *a, const Reading *b) {
    return a->problem.code == b->problem.code && strcmp(a->problem.field, b->problem.field) == 0 &&
           strcmp(a->problem.detail, b->problem.detail) == 0 && a->count == b->count &&
           (a->count == 0 || memcmp(a->tasks, b->tasks, a->count * sizeof *a->tasks) == 0) &&
           strcmp(a->source, b->source) == 0 && strcmp(a->warnings, b->warnings) == 0;
}

void reading_free(Reading *reading) {
    free(reading->tasks);
}
