#include "api/study/draft/options.h"

#include "api/trace/trace.h"

enum { THREADS, CONNECTIONS, CONNECTION_SHARE, CORES, CPU_SHARE, TIMEOUT, RETRIES, SEED, COUNT };

static const Field OPTIONS[COUNT] = {
    [THREADS] = {"threads", FIELD_INTEGER, .min = 1, .max = 1000000},
    [CONNECTIONS] = {"connections", FIELD_INTEGER, .min = 1, .max = 1000000},
    [CONNECTION_SHARE] = {"connectionShare", FIELD_NUMBER, .min = 0, .max = 1},
    [CORES] = {"cores", FIELD_NUMBER, .min = 0.001, .max = 1e6},
    [CPU_SHARE] = {"cpuShare", FIELD_NUMBER, .min = 0, .max = 1},
    [TIMEOUT] = {"timeoutMillis", FIELD_NUMBER, .min = 0.001, .max = MAX_TASK_MICROS / 1e3},
    [RETRIES] = {"retries", FIELD_INTEGER, .min = 0, .max = 10000},
    [SEED] = {"seed", FIELD_INTEGER, ANY_SIZE},
};

bool draft_options_read(DraftOptions *options, Parameters parameters, Problem *problem) {
    Parameter own[MAX_QUERY_PARAMETERS];
    size_t own_count = 0;
    for (size_t i = 0; i < parameters.count; i++) {
        if (trace_takes_parameter(parameters.items[i].name)) {
            options->of_trace[options->of_trace_count++] = parameters.items[i];
        } else {
            own[own_count++] = parameters.items[i];
        }
    }
    Value values[COUNT];
    if (!fields_read_parameters(own, own_count, (Fields)FIELDS(OPTIONS), values, problem)) {
        return false;
    }
    Value *const targets[COUNT] = {
        &options->threads,   &options->connections,    &options->connection_share, &options->cores,
        &options->cpu_share, &options->timeout_millis, &options->retries,          &options->seed};
    for (size_t i = 0; i < COUNT; i++) {
        bool is_integer = OPTIONS[i].type == FIELD_INTEGER;
        *targets[i] = (Value){values[i].given,
                              .number = is_integer ? (double)values[i].integer : values[i].number};
    }
    return true;
}
