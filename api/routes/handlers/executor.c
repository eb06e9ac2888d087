// Creating, summing up and deleting one executor.
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

#include "api/base/json_writer.h"
#include "api/executors/decode.h"
#include "api/executors/pipeline/visit.h"
#include "api/executors/render/render.h"
#include "api/routes/handlers/handlers.h"
#include "api/routes/handlers/script.h"

// A few bytes from getrandom cannot fail once the kernel is up.
static int64_t random_positive(void) {
    uint64_t bits = 0;
    while (getrandom(&bits, sizeof bits, 0) != sizeof bits || bits >> 1 == 0) {
    }
    return (int64_t)(bits >> 1);
}

static bool choose_id(Request *request) {
    if (!request->id) {
        snprintf(request->made_up_id, NAME_SIZE, "%016" PRIx64, (uint64_t)random_positive());
        request->id = request->made_up_id;
    }
    Value id;
    return field_read_text(request->id, &(Field){"id", .type = FIELD_NAME}, &id, &request->problem);
}

static bool decode_threads(Request *request, json_t *threads) {
    Visit *visit = &request->visit;
    size_t count = json_array_size(threads);
    if (count > 0 && visit->config.model != MODEL_MANUAL) {
        return problem_invalid(&request->problem, "threads",
                               "is only for the MANUAL model; %s makes its threads on demand.",
                               MODEL_NAMES[visit->config.model]);
    }
    // One name too many is enough to be refused.
    visit->thread_count = count > MANUAL_MAX_THREADS ? MANUAL_MAX_THREADS + 1 : count;
    bool valid = reserve_commands(request, visit->thread_count);
    for (size_t i = 0; valid && i < visit->thread_count; i++) {
        Command *command = &visit->commands.items[visit->commands.count++];
        valid = decode_thread(json_array_get(threads, i), i, command, &request->problem);
    }
    return valid;
}

static bool decode_body(Request *request, json_t *body) {
    json_t *threads;
    json_t *commands;
    if (json_object_get(body, "id")) {
        return problem_invalid(&request->problem, "id",
                               "goes in the path, as in PUT /executors/demo.");
    }
    if (!check_not_partial(body, &request->problem) ||
        !decode_creation(body, &request->visit.config, &threads, &commands, &request->problem)) {
        return false;
    }
    request->visit.wants_results = commands != NULL;
    return decode_threads(request, threads) && decode_script(request, commands);
}

static bool explain_refused_thread(Request *request, size_t index, Refusal refusal) {
    char field[PROBLEM_FIELD_SIZE];
    snprintf(field, sizeof field, "threads[%zu]", index);
    if (refusal == REFUSAL_NAME_IN_USE) {
        return problem_invalid(&request->problem, field,
                               "repeats the name \"%s\"; each must be unique.",
                               request->visit.commands.items[index].name);
    }
    return problem_invalid(&request->problem, field,
                           "is one thread too many: maximumPoolSize is %" PRId64
                           ". Raise it, or name fewer.",
                           request->visit.config.max_size);
}

static bool add_threads(Request *request) {
    for (size_t i = 0; i < request->visit.thread_count; i++) {
        const Command *command = &request->visit.commands.items[i];
        CommandResult applied;
        CommandError error = executor_apply(visit_executor(request), command, &applied);
        if (error.kind) {
            return explain_error(request, command, error);
        }
        if (applied.outcome.refusal) {
            return explain_refused_thread(request, i, applied.outcome.refusal);
        }
    }
    return true;
}

static Summary summary_for(const Request *request) {
    const Executor *executor = visit_executor(request);
    return summary_of(&executor->pool, history_version(&executor->history));
}

static bool create(Request *request) {
    Handle *handle = request->visit.handle;
    Reply *reply = &request->reply;
    if (handle->incarnation != 0) {
        return problem_set(&request->problem, PROBLEM_EXECUTOR_EXISTS, NULL,
                           "The executor \"%s\" exists. Delete it first, or choose another id.",
                           request->id);
    }
    if (!handle_adopt(handle, &request->visit.config, random_positive())) {
        return problem_out_of_memory(&request->problem);
    }
    json_begin_object(&reply->body, NULL);
    if (!add_threads(request) || (request->visit.wants_results && !run_script(request))) {
        return false;
    }
    Summary summary = summary_for(request);
    put_summary_members(&reply->body, request->id, &summary);
    json_end_object(&reply->body);
    reply->status = 201;
    snprintf(reply->location, sizeof reply->location, "/executors/%s", request->id);
    return true;
}

const Endpoint CREATION = {
    .driver = &IN_TURN,
    .effect = EFFECT_CREATE,
    .serves_absent = true,
    .open = choose_id,
    .decode = decode_body,
    .is_bulky = script_is_bulky,
    .serve = create,
};

static bool sum_up(Request *request) {
    Summary summary = summary_for(request);
    put_summary(&request->reply.body, request->id, &summary);
    return true;
}

const Endpoint SUMMARY = {.driver = &IN_TURN, .effect = EFFECT_READ, .serve = sum_up};

static bool is_slow_to_free(const Request *request, const Executor *executor) {
    (void)request;
    return history_last_seq(&executor->history) > BULKY_ITEMS;
}

// The turn does the deleting, once the store has.
static bool allow_deletion(Request *request) {
    request->reply.status = 204;
    return request->visit.handle->incarnation != 0 || explain_no_executor(request);
}

const Endpoint DELETION = {
    .driver = &IN_TURN,
    .effect = EFFECT_DELETE,
    .serves_absent = true,
    .is_bulky = is_slow_to_free,
    .serve = allow_deletion,
};
