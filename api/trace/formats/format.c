#include "api/trace/formats/format.h"

#include <assert.h>

#include "api/trace/values/column.h"

// In the order of their ids.
static const TraceFormat FORMATS[] = {
    {.id = FORMAT_TABLE, .name = "TABLE", .tokenizer = TOKENIZER_CELLS},
    {.id = FORMAT_JMETER,
     .name = "JMETER",
     .tokenizer = TOKENIZER_CELLS,
     .columns = {[ROLE_START] = "timeStamp", [ROLE_DURATION] = "elapsed"},
     .markers = {"label", "responseCode", "threadName"},
     .spelling_is_marker = true,
     .time_unit = UNIT_MS,
     .duration_unit = UNIT_MS,
     .has_latencies = true},
    {.id = FORMAT_K6,
     .name = "K6",
     .tokenizer = TOKENIZER_CELLS,
     .columns = {[ROLE_END] = "timestamp", [ROLE_DURATION] = "metric_value"},
     .markers = {"metric_name"},
     .time_unit = UNIT_S,
     .duration_unit = UNIT_MS,
     .has_latencies = true},
    {.id = FORMAT_HEY,
     .name = "HEY",
     .tokenizer = TOKENIZER_CELLS,
     .columns = {[ROLE_START] = "offset", [ROLE_DURATION] = "response-time"},
     .markers = {"DNS+dialup", "Response-delay"},
     .spelling_is_marker = true,
     .time_unit = UNIT_S,
     .duration_unit = UNIT_S,
     .has_latencies = true},
    {.id = FORMAT_AZURE_FUNCTIONS,
     .name = "AZURE_FUNCTIONS",
     .tokenizer = TOKENIZER_CELLS,
     .columns = {[ROLE_END] = "end_timestamp", [ROLE_DURATION] = "duration"},
     .markers = {"func"},
     .time_unit = UNIT_S,
     .duration_unit = UNIT_S},
    {.id = FORMAT_ACCESS_LOG, .name = "ACCESS_LOG", .tokenizer = TOKENIZER_LOG_FIELDS},
};

const TraceFormat *format_get(FormatId id) {
    assert(id < COUNT_OF(FORMATS) && FORMATS[id].id == id);
    return &FORMATS[id];
}

static bool matches_header(const Row *header, const TraceFormat *format) {
    bool has_marker = format->spelling_is_marker;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (format->columns[role]) {
            Column column = column_find_by_name(header, slice_of(format->columns[role]));
            if (!column.present) {
                return false;
            }
            has_marker &= strcmp(column.name, format->columns[role]) == 0;
        }
    }
    for (const char *const *marker = format->markers; *marker; marker++) {
        has_marker |= column_find_by_name(header, slice_of(*marker)).present;
    }
    return has_marker;
}

const TraceFormat *format_from_header(const Row *header) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (matches_header(header, &FORMATS[i])) {
            return &FORMATS[i];
        }
    }
    return NULL;
}
