// What became of each task.
#include "api/base/json_writer.h"
#include "api/executors/render/render.h"
#include "api/routes/context.h"
#include "api/routes/handlers/handlers.h"

enum { DEFAULT_LIMIT = 1000, MAX_LIMIT = 10000 };

static bool check_task_id(Request *request) {
    Value id;
    return field_read_text(request->item_name, &(Field){"taskId", .type = FIELD_NAME}, &id,
                           &request->problem);
}

static bool check_task_exists(Request *request, const Executor *executor) {
    if (names_find(&executor->history.task_ids, request->item_name) == 0) {
        return problem_set(&request->problem, PROBLEM_NOT_FOUND, NULL,
                           "No task \"%s\" was ever submitted to \"%s\".", request->item_name,
                           request->id);
    }
    return true;
}

static bool serve_task(Request *request) {
    const Executor *executor = context_executor(request);
    uint32_t number = names_find(&executor->history.task_ids, request->item_name);
    PastTask task = history_task(&executor->history, number);
    render_task(&request->reply.body, executor, number, &task);
    return true;
}

const Endpoint TASK = {
    .driver = &DRIVER_EXECUTOR,
    .effect = EFFECT_READ,
    .open = check_task_id,
    .check = check_task_exists,
    .serve = serve_task,
};

enum { AFTER, LIMIT, STATUS, CONTAINS };
static const Field QUERY[] = {
    [AFTER] = {"after", .type = FIELD_NAME},
    [LIMIT] = {"limit", FIELD_INTEGER, .min = 1, .max = MAX_LIMIT},
    [STATUS] = {"status", FIELD_CHOICE, .choices = TASK_STATUS_NAMES},
    [CONTAINS] = {"contains", .type = FIELD_NAME},
};

static bool check_after(Request *request, const Executor *executor) {
    Value after = request->query[AFTER];
    if (after.given && names_find(&executor->history.task_ids, after.text) == 0) {
        return problem_invalid(&request->problem, "after",
                               "must be the id of a task of this executor.");
    }
    return true;
}

static bool list_is_bulky(const Request *request, const Executor *executor) {
    bool may_read_many = request->query[STATUS].given || request->query[CONTAINS].given ||
                         request->query[LIMIT].integer > BULKY_ITEMS;
    return (may_read_many && executor->history.tasks.count > BULKY_ITEMS) ||
           history_wait_count(&executor->history) > BULKY_ITEMS;
}

static bool is_wanted(const Request *request, const PastTask *task) {
    Value status = request->query[STATUS];
    Value part = request->query[CONTAINS];
    if (part.given && !strstr(task->id, part.text)) {
        return false;
    }
    return !status.given || render_status_index(task) == status.choice;
}

static bool serve_list(Request *request) {
    const History *history = &context_executor(request)->history;
    Buffer *out = &request->reply.body;
    Value after = request->query[AFTER];
    uint32_t number = after.given ? names_find(&history->task_ids, after.text) : 0;
    int64_t room = value_integer_or(request->query[LIMIT], DEFAULT_LIMIT);
    const char *last_id = NULL;
    json_begin_object(out, NULL);
    json_begin_array(out, "tasks");
    while (number < history->tasks.count && room >= 0) {
        PastTask task = history_task(history, ++number);
        if (is_wanted(request, &task) && room-- > 0) {
            render_task(out, context_executor(request), number, &task);
            last_id = task.id;
        }
    }
    json_end_array(out);
    json_write_name(out, "next", room < 0 ? last_id : NULL);
    json_end_object(out);
    return true;
}

const Endpoint TASK_LIST = {
    .driver = &DRIVER_EXECUTOR,
    .effect = EFFECT_READ,
    .query = FIELDS(QUERY),
    .check = check_after,
    .is_bulky = list_is_bulky,
    .serve = serve_list,
};
