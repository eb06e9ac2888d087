// Tasks, whose nested steps become one flat array.
#include <stdio.h>

#include "api/base/tree/path.h"
#include "api/study/scenario/input/reader.h"

// Where some steps stand.
typedef struct {
    int task;
    int depth; // of holds
    uint64_t incidents;
    char path[PATH_SIZE];
} Scope;

// Each kind of step has the first three, and those of the next two that have a name.
enum { MAIN, TIMES, CHANCE, EXTRA, CPU, MOST_FIELDS = CPU + CALLER_FIELD_COUNT };
enum { SHARE = EXTRA, CALLER = CPU };

#define SHARE_FIELD                                                                                \
    { "share", FIELD_NUMBER, .min = 0, .max = 1 }

static const Field TIMES_FIELD = {"times", FIELD_INTEGER, .min = 1, .max = 1000000};
static const Field CHANCE_FIELD = {"chance", FIELD_NUMBER, .min = 0, .max = 1};

static const struct {
    Field main;
    Field extra;
    Field cpu;
} KINDS[STEP_END] = {
    [STEP_WAIT] = {{"waitMillis", .type = FIELD_ANY}, .extra = SHARE_FIELD},
    [STEP_COMPUTE] = {{"computeMillis", .type = FIELD_ANY},
                      SHARE_FIELD,
                      {"cpu", .type = FIELD_NAME}},
    [STEP_HOLD] = {{"hold", FIELD_NAME, .required = true},
                   .extra = {"steps", FIELD_ARRAY, .required = true}},
    [STEP_CALL] = {{"call", FIELD_NAME, .required = true},
                   .extra = {"copies", FIELD_INTEGER, .min = 1, .max = 10000}},
    [STEP_SUBMIT] = {.main = {"submit", FIELD_NAME, .required = true}},
};

// A key that no kind knows is most likely a typo, so that is the error if there is one.
static bool refuse_unknown_kind(json_t *object, Problem *problem) {
    Field fields[2 * STEP_END + 2 + CALLER_FIELD_COUNT] = {TIMES_FIELD, CHANCE_FIELD};
    Value values[COUNT_OF(fields)];
    size_t count = 2;
    for (size_t kind = 0; kind < STEP_END; kind++) {
        fields[count++] = (Field){KINDS[kind].main.name, .type = FIELD_ANY};
        const Field *last = KINDS[kind].cpu.name ? &KINDS[kind].cpu : &KINDS[kind].extra;
        if (last->name) {
            fields[count++] = (Field){last->name, .type = FIELD_ANY};
        }
    }
    memcpy(fields + count, CALLER_FIELDS, sizeof CALLER_FIELDS);
    if (json_is_object(object) &&
        !fields_read_object(object, (Fields){fields, count + CALLER_FIELD_COUNT}, values,
                            problem)) {
        return false;
    }
    return problem_set(problem, PROBLEM_INVALID, NULL,
                       "a step must have one of waitMillis, computeMillis, hold, call and submit, "
                       "as in \"- waitMillis: 50\", with a space after the colon.");
}

static bool find_kind(json_t *object, StepKind *found, Problem *problem) {
    *found = STEP_END;
    for (StepKind kind = 0; kind < STEP_END; kind++) {
        if (!json_object_get(object, KINDS[kind].main.name)) {
            continue;
        }
        if (*found != STEP_END) {
            return problem_invalid(problem, KINDS[kind].main.name,
                                   "cannot be in one step with %s. Make it a step of its own.",
                                   KINDS[*found].main.name);
        }
        *found = kind;
    }
    return *found != STEP_END ? true : refuse_unknown_kind(object, problem);
}

static bool read_values(json_t *object, StepKind kind, Value values[MOST_FIELDS],
                        Problem *problem) {
    Field fields[MOST_FIELDS] = {KINDS[kind].main, TIMES_FIELD, CHANCE_FIELD, KINDS[kind].extra};
    fields[CPU] = KINDS[kind].cpu;
    if (kind == STEP_CALL) {
        memcpy(fields + CALLER, CALLER_FIELDS, sizeof CALLER_FIELDS);
    }
    size_t count = EXTRA;
    while (count < MOST_FIELDS && fields[count].name) {
        count++;
    }
    return fields_read_object(object, (Fields){fields, count}, values, problem);
}

// `path` may be NULL.
static bool add_step(ScenarioReader *reader, const Scope *scope, Step step, const char *path) {
    Allocator *scratch = document_scratch();
    if (reader->steps.count == MAX_STEPS) {
        return problem_set(reader->problem, PROBLEM_INVALID, NULL,
                           "the tasks pass the limit of %d steps in all.", MAX_STEPS);
    }
    if (!ARRAY_RESERVE(scratch, reader->steps, 1) ||
        !ARRAY_RESERVE(scratch, reader->step_paths, 1)) {
        return problem_out_of_memory(reader->problem);
    }
    step.position = reader->steps.count - (size_t)reader->scenario.tasks[scope->task].first_step;
    ARRAY_PUSH(reader->steps, step);
    ARRAY_PUSH(reader->step_paths, json_string_value(json_string_nocheck(path)));
    return true;
}

static bool find_cpu(ScenarioReader *reader, Value name, int *cpu) {
    json_t *cpus = json_object_get(reader->root, STATION_SECTIONS[STATION_CPU]);
    if (name.given) {
        return reader_find_station(reader, "cpu", STATION_CPU, name.text, cpu);
    }
    if (json_object_size(cpus) == 0) {
        return problem_invalid(reader->problem, "computeMillis",
                               "needs a CPU. Add one at the top, as in cpus: {app: {cores: 4}}.");
    }
    if (json_object_size(cpus) > 1) {
        return problem_invalid(reader->problem, "cpu",
                               "is required, because there are several CPUs.");
    }
    *cpu = reader->scenario.station_count - 1;
    return true;
}

static bool read_work(ScenarioReader *reader, const Scope *scope, Step step, const Value *values) {
    KnownTable length;
    if (!reader_read_length(reader, KINDS[step.kind].main.name, values[MAIN].json, &length)) {
        return false;
    }
    if (step.kind == STEP_COMPUTE && !find_cpu(reader, values[CPU], &step.station)) {
        return false;
    }
    step.length = length.durations;
    step.has_share = values[SHARE].given;
    step.share = value_number_or(values[SHARE], 1);
    step.moments = (Moments){length.moments.mean * step.share,
                             length.moments.variance * step.share * step.share};
    step.incidents = scope->incidents;
    return add_step(reader, scope, step, NULL);
}

static uint64_t incidents_on(const Scenario *scenario, int task, int resource) {
    uint64_t bits = 0;
    for (int i = 0; i < scenario->incident_count; i++) {
        const Incident *incident = &scenario->incidents[i];
        bits |= (uint64_t)(incident->task == task && incident->resource == resource) << i;
    }
    return bits;
}

static bool read_steps(ScenarioReader *reader, const Scope *scope, json_t *list);

static bool read_hold(ScenarioReader *reader, const Scope *scope, Step step, const Value *values) {
    if (scope->depth == MAX_HOLD_DEPTH) {
        return problem_invalid(reader->problem, "hold", "is inside %d others, which is the limit.",
                               MAX_HOLD_DEPTH);
    }
    if (!reader_find_station(reader, "hold", STATION_RESOURCE, values[MAIN].text, &step.station)) {
        return false;
    }
    size_t index = reader->steps.count;
    Scope inside = *scope;
    inside.depth++;
    inside.incidents |= incidents_on(&reader->scenario, -1, step.station);
    if (!add_step(reader, scope, step, NULL) || !read_steps(reader, &inside, values[EXTRA].json)) {
        return false;
    }
    reader->steps.items[index].span = (int)(reader->steps.count - index);
    return true;
}

static bool read_step(ScenarioReader *reader, const Scope *scope, json_t *object) {
    Step step = {.span = 1, .station = NO_STATION};
    Value values[MOST_FIELDS] = {0};
    if (!find_kind(object, &step.kind, reader->problem) ||
        !read_values(object, step.kind, values, reader->problem)) {
        return false;
    }
    step.times = (int)value_integer_or(values[TIMES], 1);
    step.chance = value_number_or(values[CHANCE], 1);
    if (step.kind == STEP_HOLD) {
        return read_hold(reader, scope, step, values);
    }
    if (!step_starts_task(&step)) {
        return read_work(reader, scope, step, values);
    }
    int task;
    if (!reader_find_task(reader, KINDS[step.kind].main.name, values[MAIN].text, &task)) {
        return false;
    }
    step.caller = reader_make_caller(task, values + CALLER);
    step.caller.copies = (int)value_integer_or(values[EXTRA], 1);
    return add_step(reader, scope, step, scope->path);
}

static bool read_steps(ScenarioReader *reader, const Scope *scope, json_t *list) {
    if (json_array_size(list) == 0) {
        return problem_invalid(reader->problem, "steps", "is empty; give at least one step.");
    }
    Scope item = *scope;
    size_t length = strlen(scope->path);
    for (size_t i = 0; i < json_array_size(list); i++) {
        snprintf(item.path + length, sizeof item.path - length, ".steps[%zu]", i);
        if (!read_step(reader, &item, json_array_get(list, i))) {
            return problem_within(reader->problem, "steps[%zu]", i);
        }
    }
    return add_step(reader, scope, (Step){.kind = STEP_END}, NULL);
}

static bool read_task(ScenarioReader *reader, int index, json_t *object) {
    enum { POOL, PRIORITY, STEPS, COUNT };
    static const Field MEMBERS[COUNT] = {
        [POOL] = {"pool", .type = FIELD_NAME},
        [PRIORITY] = {"priority", FIELD_INTEGER, .min = -INT16_MAX, .max = INT16_MAX},
        [STEPS] = {"steps", FIELD_ARRAY, .required = true},
    };
    Value values[COUNT];
    TaskType *task = &reader->scenario.tasks[index];
    if (!fields_read_object(object, (Fields)FIELDS(MEMBERS), values, reader->problem)) {
        return false;
    }
    if (values[POOL].given &&
        !reader_find_station(reader, "pool", STATION_POOL, values[POOL].text, &task->pool)) {
        return false;
    }
    task->priority = (int16_t)values[PRIORITY].integer;
    task->first_step = (int)reader->steps.count;
    Scope scope = {index, .incidents = incidents_on(&reader->scenario, index, NO_STATION)};
    snprintf(scope.path, sizeof scope.path, "tasks.%s", task->name);
    return read_steps(reader, &scope, values[STEPS].json);
}

// A depth-first search, which lists each task after those that it starts.
typedef struct {
    ScenarioReader *reader;
    int heights[MAX_TASK_TYPES]; // of each finished task's tree of calls; else 0
    int stack[MAX_TASK_TYPES];
    int depth;
    int ordered;
} Ordering;

static bool refuse_circle(const Ordering *ordering, const Step *step, int first) {
    const Scenario *scenario = &ordering->reader->scenario;
    Problem *problem = ordering->reader->problem;
    problem_invalid(problem, KINDS[step->kind].main.name,
                    "closes a circle, which would never end: ");
    for (int i = first; i < ordering->depth; i++) {
        problem_append(problem, "%s starts ", scenario->tasks[ordering->stack[i]].name);
    }
    problem_append(problem, "%s.", scenario->tasks[step->caller.task].name);
    return problem_within(problem, "%s",
                          ordering->reader->step_paths.items[step - scenario->steps]);
}

static bool order_task(Ordering *ordering, int task);

static bool order_callee(Ordering *ordering, const Step *step) {
    for (int i = 0; i < ordering->depth; i++) {
        if (ordering->stack[i] == step->caller.task) {
            return refuse_circle(ordering, step, i);
        }
    }
    return order_task(ordering, step->caller.task);
}

static bool order_task(Ordering *ordering, int task) {
    Scenario *scenario = &ordering->reader->scenario;
    if (ordering->heights[task] > 0) {
        return true;
    }
    int height = 1;
    ordering->stack[ordering->depth++] = task;
    const Step *end = scenario_last_step(scenario, task);
    for (const Step *step = scenario_first_step(scenario, task); step < end; step++) {
        if (step_starts_task(step) && !order_callee(ordering, step)) {
            return false;
        }
        if (step_starts_task(step) && ordering->heights[step->caller.task] >= height) {
            height = ordering->heights[step->caller.task] + 1;
        }
    }
    if (height > MAX_CALL_DEPTH) {
        problem_invalid(ordering->reader->problem, scenario->tasks[task].name,
                        "starts a chain of tasks that is longer than the limit of %d.",
                        MAX_CALL_DEPTH);
        return problem_within(ordering->reader->problem, "tasks");
    }
    ordering->depth--;
    ordering->heights[task] = height;
    scenario->task_order[ordering->ordered++] = task;
    return true;
}

bool reader_name_tasks(ScenarioReader *reader, json_t *section) {
    Scenario *scenario = &reader->scenario;
    if (!reader_check_section(reader, "tasks", section, MAX_TASK_TYPES)) {
        return false;
    }
    READER_ALLOC(scenario->tasks, json_object_size(section));
    for (void *task = json_object_iter(section); task;
         task = json_object_iter_next(section, task)) {
        scenario->tasks[scenario->task_count++] =
            (TaskType){json_object_iter_key(task), .pool = NO_STATION};
    }
    return true;
}

bool reader_read_tasks(ScenarioReader *reader, json_t *section) {
    Scenario *scenario = &reader->scenario;
    for (int i = 0; i < scenario->task_count; i++) {
        if (!read_task(reader, i, json_object_get(section, scenario->tasks[i].name))) {
            return problem_within(reader->problem, "tasks.%s", scenario->tasks[i].name);
        }
    }
    scenario->steps = reader->steps.items;
    scenario->step_count = (int)reader->steps.count;
    READER_ALLOC(scenario->task_order, scenario->task_count);
    Ordering ordering = {.reader = reader};
    for (int i = 0; i < scenario->task_count; i++) {
        if (!order_task(&ordering, i)) {
            return false;
        }
    }
    return true;
}
