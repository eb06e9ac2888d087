// Creating, summarising and deleting one executor.
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

#include "api/base/json_writer.h"
#include "api/executors/decode.h"
#include "api/executors/render/render.h"
#include "api/routes/context.h"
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
        snprintf(request->generated_id, NAME_SIZE, "%016" PRIx64, (uint64_t)random_positive());
        request->id = request->generated_id;
    }
    Value id;
    return field_read_text(request->id, &(Field){"id", .type = FIELD_NAME}, &id, &request->problem);
}

static bool decode_threads(Request *request, json_t *threads) {
    ExecutorContext *context = context_of(request);
    size_t count = json_array_size(threads);
    if (count > 0 && context->config.model != MODEL_MANUAL) {
        return problem_invalid(&request->problem, "threads",
                               "is only for the MANUAL model; %s makes its threads on demand.",
                               MODEL_NAMES[context->config.model]);
    }
    // One name too many is enough to be refused.
    context->thread_count = count > MANUAL_MAX_THREADS ? MANUAL_MAX_THREADS + 1 : count;
    if (!script_reserve(request, context->thread_count)) {
        return false;
    }
    for (size_t i = 0; i < context->thread_count; i++) {
        Command *command = &context->commands.items[context->commands.count++];
        if (!decode_thread(json_array_get(threads, i), i, command, &request->problem)) {
            return false;
        }
    }
    return true;
}

static bool decode_body(Request *request, json_t *body) {
    json_t *threads;
    json_t *commands;
    if (json_object_get(body, "id")) {
        return problem_invalid(&request->problem, "id",
                               "goes in the path, as in PUT /executors/demo.");
    }
    if (!script_check_not_partial(body, &request->problem) ||
        !decode_creation(body, &context_of(request)->config, &threads, &commands,
                         &request->problem)) {
        return false;
    }
    context_of(request)->wants_results = commands != NULL;
    if (!decode_threads(request, threads)) {
        return false;
    }
    return script_decode(request, commands);
}

static bool explain_refused_thread(Request *request, size_t index, Refusal refusal) {
    char field[PROBLEM_FIELD_SIZE];
    snprintf(field, sizeof field, "threads[%zu]", index);
    if (refusal == REFUSAL_NAME_IN_USE) {
        return problem_invalid(&request->problem, field,
                               "repeats the name \"%s\"; each must be unique.",
                               context_of(request)->commands.items[index].name);
    }
    return problem_invalid(&request->problem, field,
                           "is one thread too many: maximumPoolSize is %" PRId64
                           ". Raise it, or name fewer.",
                           context_of(request)->config.max_size);
}

static bool add_threads(Request *request) {
    for (size_t i = 0; i < context_of(request)->thread_count; i++) {
        const Command *command = &context_of(request)->commands.items[i];
        CommandResult applied;
        CommandError error = executor_apply(context_executor(request), command, &applied);
        if (error.kind) {
            return script_explain_error(request, command, error);
        }
        if (applied.outcome.refusal) {
            return explain_refused_thread(request, i, applied.outcome.refusal);
        }
    }
    return true;
}

static Summary summary_for(const Request *request) {
    const Executor *executor = context_executor(request);
    return summary_of(&executor->pool, history_version(&executor->history));
}

static bool create(Request *request) {
    Handle *handle = context_handle(request);
    Reply *reply = &request->reply;
    if (handle->incarnation != 0) {
        return problem_set(&request->problem, PROBLEM_EXECUTOR_EXISTS, NULL,
                           "The executor \"%s\" exists. Delete it first, or choose another id.",
                           request->id);
    }
    if (!handle_create_executor(handle, &context_of(request)->config, random_positive())) {
        return problem_out_of_memory(&request->problem);
    }
    json_begin_object(&reply->body, NULL);
    if (!add_threads(request) || (context_of(request)->wants_results && !script_run(request))) {
        return false;
    }
    Summary summary = summary_for(request);
    render_summary_members(&reply->body, request->id, &summary);
    json_end_object(&reply->body);
    reply->status = 201;
    snprintf(reply->location, sizeof reply->location, "/executors/%s", request->id);
    return true;
}

const Endpoint CREATION = {
    .driver = &DRIVER_EXECUTOR,
    .effect = EFFECT_CREATE,
    .serves_absent = true,
    .open = choose_id,
    .decode = decode_body,
    .is_bulky = script_is_bulky,
    .serve = create,
};

static bool serve_summary(Request *request) {
    Summary summary = summary_for(request);
    render_summary(&request->reply.body, request->id, &summary);
    return true;
}

const Endpoint SUMMARY = {
    .driver = &DRIVER_EXECUTOR, .effect = EFFECT_READ, .serve = serve_summary};

static bool is_slow_to_free(const Request *request, const Executor *executor) {
    (void)request;
    return history_last_seq(&executor->history) > BULKY_ITEMS;
}

// The pipeline does the deleting, once the store has.
static bool allow_deletion(Request *request) {
    request->reply.status = 204;
    if (context_handle(request)->incarnation == 0) {
        return context_explain_no_executor(request);
    }
    return true;
}

const Endpoint DELETION = {
    .driver = &DRIVER_EXECUTOR,
    .effect = EFFECT_DELETE,
    .omits_etag = true,
    .serves_absent = true,
    .is_bulky = is_slow_to_free,
    .serve = allow_deletion,
};
