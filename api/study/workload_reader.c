#include "api/study/workload_reader.h"

#include <stdio.h>

#include "api/base/clock.h"
#include "api/study/pool/settings.h"
#include "api/trace/sort.h"

#define MAX_TASK_MILLIS ((double)MAX_TASK_MICROS / 1000)
#define DURATION .type = FIELD_NUMBER, .min = 0, .max = MAX_TASK_MILLIS
#define RATE .type = FIELD_NUMBER, .min = 0, .max = 1e12

static const char *const ARRIVAL_NAMES[] = {"POISSON", "EVEN", NULL};
static const char *const DURATION_NAMES[] = {"CONSTANT",  "EXPONENTIAL", "UNIFORM", "LOGNORMAL",
                                             "HISTOGRAM", "SEQUENCE",    NULL};

// A distribution and its one or two numbers.
static const Field DURATION_FIELDS[][3] = {
#define DISTRIBUTION                                                                               \
    { "distribution", FIELD_CHOICE, true, .choices = DURATION_NAMES }
#define NUMBER(name)                                                                               \
    { name, .required = true, DURATION }
    [DURATIONS_CONSTANT] = {DISTRIBUTION, NUMBER("meanMillis")},
    [DURATIONS_EXPONENTIAL] = {DISTRIBUTION, NUMBER("meanMillis")},
    [DURATIONS_UNIFORM] = {DISTRIBUTION, NUMBER("minMillis"), NUMBER("maxMillis")},
    [DURATIONS_LOGNORMAL] = {DISTRIBUTION, NUMBER("p50Millis"), NUMBER("p99Millis")},
    [DURATIONS_HISTOGRAM] = {DISTRIBUTION, {"buckets", FIELD_ARRAY, .required = true}},
    [DURATIONS_SEQUENCE] = {DISTRIBUTION, {"millis", FIELD_ARRAY, .required = true}},
};

static bool read_bucket(json_t *object, double *micros, double *cumulative, size_t index,
                        Problem *problem) {
    static const Field MEMBERS[] = {
        NUMBER("upToMillis"),
        {"count", FIELD_NUMBER, true, .min = 0, .max = MAX_EXACT_INTEGER},
    };
    Value values[COUNT_OF(MEMBERS)];
    if (!fields_read_object(object, (Fields)FIELDS(MEMBERS), values, problem)) {
        return false;
    }
    micros[index] = values[0].number * MICROS_PER_MILLI;
    cumulative[index] = values[1].number + (index > 0 ? cumulative[index - 1] : 0);
    if (index > 0 && micros[index] <= micros[index - 1]) {
        return problem_invalid(problem, "upToMillis", "must be above that of the bucket before.");
    }
    return true;
}

static bool read_histogram(double *table, json_t *buckets, Durations *durations, Problem *problem) {
    double *cumulative = table + durations->count;
    durations->cumulative = cumulative;
    for (size_t i = 0; i < durations->count; i++) {
        if (!read_bucket(json_array_get(buckets, i), table, cumulative, i, problem)) {
            return problem_within(problem, "buckets[%zu]", i);
        }
    }
    if (cumulative[durations->count - 1] == 0) {
        return problem_invalid(problem, "buckets", "has no count above 0.");
    }
    return true;
}

bool workload_read_times(json_t *list, const char *name, double most_millis, double *micros,
                         Problem *problem) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        Field field = {name, FIELD_NUMBER, true, .min = 0, .max = most_millis};
        Value value;
        if (!field_read_json(json_array_get(list, i), &field, &value, problem)) {
            char item[PROBLEM_FIELD_SIZE];
            snprintf(item, sizeof item, "%s[%zu]", name, i);
            field.name = item;
            return field_read_json(json_array_get(list, i), &field, &value, problem);
        }
        micros[i] = value.number * MICROS_PER_MILLI;
    }
    return true;
}

static bool read_table(WorkloadStorage *storage, const char *name, json_t *list,
                       Durations *durations, Problem *problem) {
    bool is_histogram = durations->kind == DURATIONS_HISTOGRAM;
    durations->count = json_array_size(list);
    if (durations->count == 0) {
        return problem_invalid(problem, name, "is empty; give at least one.");
    }
    if (!ARRAY_RESERVE(storage->allocator, storage->table,
                       durations->count * (is_histogram ? 2 : 1))) {
        return problem_out_of_memory(problem);
    }
    durations->micros = storage->table.items;
    return is_histogram
               ? read_histogram(storage->table.items, list, durations, problem)
               : workload_read_times(list, name, MAX_TASK_MILLIS, storage->table.items, problem);
}

bool workload_read_durations(WorkloadStorage *storage, json_t *object, Durations *durations,
                             Problem *problem) {
    enum { KIND, LOW, HIGH, COUNT };
    Value values[COUNT] = {0};
    const Field *kind = &DURATION_FIELDS[0][KIND];
    if (!field_read_json(json_object_get(object, kind->name), kind, &values[KIND], problem)) {
        return false;
    }
    const Field *fields = DURATION_FIELDS[values[KIND].choice];
    if (!fields_read_object(object, (Fields){fields, fields[HIGH].name ? COUNT : HIGH}, values,
                            problem)) {
        return false;
    }
    if (fields[LOW].type == FIELD_ARRAY) {
        *durations = (Durations){.kind = (DurationKind)values[KIND].choice};
        return read_table(storage, fields[LOW].name, values[LOW].json, durations, problem);
    }
    *durations = (Durations){(DurationKind)values[KIND].choice, values[LOW].number * 1000,
                             .high_micros = values[HIGH].number * 1000};
    if (durations->kind == DURATIONS_LOGNORMAL && durations->low_micros < 1) {
        return problem_invalid(problem, fields[LOW].name, "must be at least 0.001.");
    }
    if (values[HIGH].given && values[HIGH].number < values[LOW].number) {
        return problem_invalid(problem, fields[HIGH].name, "must be at least %s.",
                               fields[LOW].name);
    }
    return true;
}

static bool read_phases(WorkloadStorage *storage, json_t *list, Problem *problem) {
    static const Field MEMBERS[] = {
        {"ratePerSecond", .required = true, RATE},
        {"seconds", FIELD_NUMBER, true, .min = 0, .max = 1e9},
    };
    size_t count = json_array_size(list);
    if (count == 0) {
        return problem_invalid(problem, "phases", "is empty; give at least one phase.");
    }
    if (!ARRAY_RESERVE(storage->allocator, storage->phases, count)) {
        return problem_out_of_memory(problem);
    }
    for (size_t i = 0; i < count; i++) {
        Value values[COUNT_OF(MEMBERS)];
        if (!fields_read_object(json_array_get(list, i), (Fields)FIELDS(MEMBERS), values,
                                problem)) {
            return problem_within(problem, "phases[%zu]", i);
        }
        ARRAY_PUSH(storage->phases, ((RatePhase){values[0].number, values[1].number}));
    }
    return true;
}

bool workload_read_arrivals(WorkloadStorage *storage, json_t *object, Arrivals *arrivals,
                            Problem *problem) {
    enum { KIND, STEADY_RATE, PHASES, COUNT };
    static const Field MEMBERS[COUNT] = {
        [KIND] = {"distribution", FIELD_CHOICE, true, .choices = ARRIVAL_NAMES},
        [STEADY_RATE] = {"ratePerSecond", RATE},
        [PHASES] = {"phases", .type = FIELD_ARRAY},
    };
    Value values[COUNT];
    if (!fields_read_object(object, (Fields)FIELDS(MEMBERS), values, problem)) {
        return false;
    }
    if (values[PHASES].given && values[STEADY_RATE].given) {
        return problem_invalid(problem, "ratePerSecond",
                               "cannot go with phases, which have their own.");
    }
    if (!values[PHASES].given && values[STEADY_RATE].number == 0) {
        return problem_invalid(problem, "ratePerSecond",
                               "must be a number above 0, unless phases are given.");
    }
    bool read = !values[PHASES].given || read_phases(storage, values[PHASES].json, problem);
    *arrivals = (Arrivals){
        .kind = (ArrivalKind)values[KIND].choice,
        .rate_per_second = values[STEADY_RATE].number,
        .phases = storage->phases.items,
        .phase_count = storage->phases.count,
    };
    return read;
}

static bool read_task(json_t *object, TimedTask *task, Problem *problem) {
    static const Field MEMBERS[] = {
        {"atMillis", FIELD_NUMBER, true, .min = 0, .max = 9e12},
        {"durationMillis", .required = true, DURATION},
    };
    Value values[COUNT_OF(MEMBERS)];
    if (!fields_read_object(object, (Fields)FIELDS(MEMBERS), values, problem)) {
        return false;
    }
    task->at_micros = llround(values[0].number * MICROS_PER_MILLI);
    task->duration_micros = llround(fmax(values[1].number * MICROS_PER_MILLI, 1));
    return true;
}

static bool read_tasks(WorkloadStorage *storage, json_t *list, Recording *recording,
                       Problem *problem) {
    size_t count = json_array_size(list);
    if (count == 0) {
        return problem_invalid(problem, "tasks", "is empty; list at least one task.");
    }
    if (!ARRAY_RESERVE(storage->allocator, storage->tasks, count + count / 2)) {
        return problem_out_of_memory(problem);
    }
    TimedTask *tasks = storage->tasks.items;
    for (size_t i = 0; i < count; i++) {
        if (!read_task(json_array_get(list, i), &tasks[i], problem)) {
            return problem_within(problem, "tasks[%zu]", i);
        }
    }
    sort_tasks(tasks, count, tasks + count);
    for (size_t i = count; i-- > 0;) {
        tasks[i].at_micros -= tasks[0].at_micros;
    }
    *recording = (Recording){tasks, count};
    return true;
}

enum { TASKS, SEED, ARRIVALS, DURATIONS, TASK_COUNT, WORKLOAD_FIELDS };

static bool read_generated(WorkloadStorage *storage, const Value *values, Workload *workload,
                           Problem *problem) {
    if (!values[ARRIVALS].given || !values[DURATIONS].given) {
        return problem_invalid(
            problem, values[ARRIVALS].given ? "durations" : "arrivals",
            "is required: a workload has arrivals and durations, or else tasks.");
    }
    if (!workload_read_arrivals(storage, values[ARRIVALS].json, &workload->arrivals, problem)) {
        return problem_within(problem, "arrivals");
    }
    if (!workload_read_durations(storage, values[DURATIONS].json, &workload->durations, problem)) {
        return problem_within(problem, "durations");
    }
    workload->arrivals.count = values[TASK_COUNT].integer;
    bool has_phases = workload->arrivals.phase_count > 0;
    if (has_phases && values[TASK_COUNT].given) {
        return problem_invalid(problem, "count", "cannot go with phases, whose lengths decide it.");
    }
    if (!has_phases && !values[TASK_COUNT].given) {
        return problem_invalid(problem, "count",
                               "is required with ratePerSecond: how many tasks to generate.");
    }
    return true;
}

bool workload_read(WorkloadStorage *storage, json_t *object, Workload *workload, Problem *problem) {
    const Field fields[WORKLOAD_FIELDS] = {
        [TASKS] = {"tasks", .type = FIELD_ARRAY},
        [SEED] = SEED_FIELD,
        [ARRIVALS] = {"arrivals", .type = FIELD_OBJECT},
        [DURATIONS] = {"durations", .type = FIELD_OBJECT},
        [TASK_COUNT] = {"count", FIELD_INTEGER, .min = 1, .max = MAX_RUN_TASKS},
    };
    Value values[WORKLOAD_FIELDS];
    if (!fields_read_object(object, (Fields)FIELDS(fields), values, problem)) {
        return false;
    }
    workload->seed = (uint64_t)value_integer_or(values[SEED], DEFAULT_SEED);
    if (!values[TASKS].given) {
        return read_generated(storage, values, workload, problem);
    }
    for (size_t i = ARRIVALS; i < WORKLOAD_FIELDS; i++) {
        if (values[i].given) {
            return problem_invalid(
                problem, fields[i].name,
                "cannot go with tasks: a workload is generated or listed, not both.");
        }
    }
    return read_tasks(storage, values[TASKS].json, &workload->recording, problem);
}

void workload_storage_free(WorkloadStorage *storage) {
    ARRAY_FREE(storage->allocator, storage->phases);
    ARRAY_FREE(storage->allocator, storage->table);
    ARRAY_FREE(storage->allocator, storage->tasks);
    *storage = (WorkloadStorage){.allocator = storage->allocator};
}
