// Changing an executor: one command by its own route, or a batch.
#include "api/base/json_writer.h"
#include "api/executors/decode.h"
#include "api/executors/render/render.h"
#include "api/routes/context.h"
#include "api/routes/handlers/handlers.h"
#include "api/routes/handlers/script.h"

static bool decode_one(Request *request, json_t *body) {
    return decode_routed_command(request->route->op, body, request->item_name,
                                 &context_of(request)->command, &request->problem);
}

static bool one_is_bulky(const Request *request, const Executor *executor) {
    const Command *command = &context_of(request)->command;
    bool may_need_rewind =
        command->op == OP_STEP && executor->pool.now + command->steps > MAX_CLOCK;
    int64_t items =
        pool_event_bound(&executor->pool, command) + history_wait_count(&executor->history);
    return may_need_rewind || items > BULKY_ITEMS;
}

static bool serve_one(Request *request) {
    Executor *executor = context_executor(request);
    const Command *command = &context_of(request)->command;
    CommandResult applied;
    CommandError error = executor_apply(executor, command, &applied);
    if (error.kind) {
        return script_explain_error(request, command, error);
    }
    render_command_reply(&request->reply.body, executor, command->op, &applied);
    return true;
}

const Endpoint ONE_COMMAND = {
    .driver = &DRIVER_EXECUTOR,
    .effect = EFFECT_CHANGE,
    .decode = decode_one,
    .is_bulky = one_is_bulky,
    .serve = serve_one,
};

static bool decode_batch(Request *request, json_t *body) {
    static const Field BODY[] = {{"commands", FIELD_ARRAY, .required = true}};
    if (json_is_array(body)) {
        return problem_set(
            &request->problem, PROBLEM_INVALID, NULL,
            "Expected a JSON object; put the array in one, as {\"commands\":[...]}.");
    }
    if (json_object_get(body, "corePoolSize")) {
        return problem_invalid(
            &request->problem, "corePoolSize",
            "does not belong in a batch's body. Send an export's first page to PUT "
            "/executors/{id}, or change settings with the op configure.");
    }
    Value commands;
    if (!script_check_not_partial(body, &request->problem) ||
        !fields_read_object(body, (Fields)FIELDS(BODY), &commands, &request->problem)) {
        return false;
    }
    return script_decode(request, commands.json);
}

enum { WITH_EVENTS };
static const Field BATCH_QUERY[] = {[WITH_EVENTS] = {"events", .type = FIELD_BOOLEAN}};

static bool serve_batch(Request *request) {
    const Executor *executor = context_executor(request);
    Buffer *out = &request->reply.body;
    int64_t after_seq = history_last_seq(&executor->history);
    json_begin_object(out, NULL);
    if (!script_run(request)) {
        return false;
    }
    json_write_int(out, "version", history_version(&executor->history));
    json_write_int(out, "step", executor->pool.now);
    if (request->query[WITH_EVENTS].boolean) {
        render_batch_events(out, executor, after_seq);
    }
    json_end_object(out);
    return true;
}

const Endpoint BATCH = {
    .driver = &DRIVER_EXECUTOR,
    .effect = EFFECT_CHANGE,
    .query = FIELDS(BATCH_QUERY),
    .decode = decode_batch,
    .is_bulky = script_is_bulky,
    .serve = serve_batch,
};
