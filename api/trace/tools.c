#include "api/trace/tools.h"

#include "api/trace/column.h"

static const Tool TOOLS[] = {
    {.format = FORMAT_JMETER,
     .columns = {[ROLE_START] = "timeStamp", [ROLE_DURATION] = "elapsed"},
     .signs = {"label", "responseCode", "threadName"},
     .spelling_is_sign = true,
     .time_unit = UNIT_MS,
     .duration_unit = UNIT_MS,
     .has_latencies = true},
    {.format = FORMAT_K6,
     .columns = {[ROLE_END] = "timestamp", [ROLE_DURATION] = "metric_value"},
     .signs = {"metric_name"},
     .time_unit = UNIT_S,
     .duration_unit = UNIT_MS,
     .has_latencies = true},
    {.format = FORMAT_HEY,
     .columns = {[ROLE_START] = "offset", [ROLE_DURATION] = "response-time"},
     .signs = {"DNS+dialup", "Response-delay"},
     .spelling_is_sign = true,
     .time_unit = UNIT_S,
     .duration_unit = UNIT_S,
     .has_latencies = true},
    {.format = FORMAT_AZURE_FUNCTIONS,
     .columns = {[ROLE_END] = "end_timestamp", [ROLE_DURATION] = "duration"},
     .signs = {"func"},
     .time_unit = UNIT_S,
     .duration_unit = UNIT_S},
};

static bool is_from_tool(const Row *header, const Tool *tool) {
    bool has_sign = tool->spelling_is_sign;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (tool->columns[role]) {
            Column column = column_named(header, slice_of(tool->columns[role]));
            if (!column.present) {
                return false;
            }
            has_sign &= strcmp(column.name, tool->columns[role]) == 0;
        }
    }
    for (const char *const *sign = tool->signs; *sign; sign++) {
        has_sign |= column_named(header, slice_of(*sign)).present;
    }
    return has_sign;
}

const Tool *find_tool(const Row *header) {
    for (size_t i = 0; i < COUNT_OF(TOOLS); i++) {
        if (is_from_tool(header, &TOOLS[i])) {
            return &TOOLS[i];
        }
    }
    return NULL;
}
