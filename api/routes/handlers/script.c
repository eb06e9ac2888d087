#include "api/routes/handlers/script.h"

#include "api/base/json_writer.h"
#include "api/executors/decode.h"
#include "api/executors/render/render.h"
#include "api/routes/context.h"

bool script_check_not_partial(json_t *body, Problem *problem) {
    json_t *next = json_object_get(body, "next");
    if (!next || json_is_null(next)) {
        json_object_del(body, "next");
        return true;
    }
    return problem_invalid(
        problem, "next",
        "shows that this is only one page of a longer history. Send this page without "
        "`next`; then fetch GET .../commands?after=<next> from the source and send it "
        "to POST .../commands in the same way, until a page has no `next`.");
}

bool script_reserve(Request *request, size_t count) {
    if (!ARRAY_RESERVE(&request->memory.allocator, context_of(request)->commands, count)) {
        return problem_out_of_memory(&request->problem);
    }
    return true;
}

bool script_decode(Request *request, json_t *commands) {
    ExecutorContext *context = context_of(request);
    size_t count = json_array_size(commands);
    if (count > MAX_BATCH_COMMANDS) {
        return problem_set(&request->problem, PROBLEM_TOO_LARGE, "commands",
                           "commands has %zu entries, and the limit is %d. Send several batches.",
                           count, MAX_BATCH_COMMANDS);
    }
    if (!script_reserve(request, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        Command *command = &context->commands.items[context->commands.count++];
        if (!decode_listed_command(json_array_get(commands, i), command, &request->problem)) {
            return problem_within(&request->problem, "commands[%zu]", i);
        }
    }
    return true;
}

bool script_is_bulky(const Request *request, const Executor *executor) {
    const ExecutorContext *context = context_of(request);
    int64_t items = (int64_t)context->commands.count + context->config.core_size;
    if (executor) {
        items += executor->pool.workers.size + (int64_t)executor->pool.queue.size +
                 history_wait_count(&executor->history);
    }
    bool is_bulky =
        2 * items > BULKY_ITEMS || (executor && executor_replay_cost(executor) > BULKY_REPLAY_COST);
    // These can make work out of nothing: thousands of threads, or of waits, again and again.
    for (size_t i = 0; i < context->commands.count && !is_bulky; i++) {
        const Command *command = &context->commands.items[i];
        is_bulky = command->op == OP_CONFIGURE || command->op == OP_PRESTART ||
                   (command->op == OP_SUBMIT_TASK && command->waits_for.count > 0);
    }
    return is_bulky;
}

static bool explain_no_memory(Request *request) {
    const Account *memory = &context_handle(request)->memory;
    const Budget *budget = memory->budget;
    return problem_set(
        &request->problem, PROBLEM_OUT_OF_CAPACITY, NULL,
        "This needs more memory than is left. The executor holds %zu of its %zu KiB, a "
        "quarter of --max-memory, and the server %zu of the %zu KiB that executors may "
        "fill. Delete executors, or raise the limit.",
        memory->used >> 10, memory->cap >> 10, budget->used >> 10,
        budget_ceiling(budget, SPEND_ON_EXECUTORS) >> 10);
}

bool script_explain_error(Request *request, const Command *command, CommandError error) {
    Problem *problem = &request->problem;
    const ExecutorContext *context = context_of(request);
    bool is_first = command == &context->command || command == context->commands.items;
    Model model = context_executor(request)->pool.config.model;
    switch (error.kind) {
    case COMMAND_WRONG_MODEL:
        return problem_set(problem, PROBLEM_WRONG_MODEL, NULL, "The %s model has no %s: %s.",
                           MODEL_NAMES[model], OP_NAMES[command->op],
                           model == MODEL_MANUAL ? "its threads are added by name, with addThread"
                                                 : "it makes and retires threads by itself. Change "
                                                   "corePoolSize, or use the MANUAL model");
    case COMMAND_DUPLICATE_TASK_ID:
        return problem_set(
            problem, PROBLEM_DUPLICATE_TASK_ID, "taskId",
            "taskId \"%s\" has been used on this executor%s. Choose another, or leave it "
            "out to have one made up.",
            command->name, is_first ? "" : ", or was given to or made up for an earlier entry");
    case COMMAND_ILLEGAL_CONFIG:
        return decode_explain_violation(error.violation, problem);
    case COMMAND_CLOCK_OVERFLOW:
        return problem_invalid(problem, "steps",
                               "would take the clock past its limit of 2^53 - 1.");
    default:
        return explain_no_memory(request);
    }
}

static bool explain_entry(Request *request, const Command *commands, size_t index,
                          CommandError error) {
    script_explain_error(request, &commands[index], error);
    if (error.kind == COMMAND_NO_MEMORY) {
        return false;
    }
    return problem_within(&request->problem, "commands[%zu]", index);
}

static bool explain_overwork(Request *request, size_t index) {
    return problem_set(
        &request->problem, PROBLEM_TOO_LARGE, "commands",
        "commands cause more than %d events and thread wake-ups by entry %zu. Nothing was "
        "done; send smaller batches.",
        MAX_BATCH_WORK, index);
}

bool script_run(Request *request) {
    Executor *executor = context_executor(request);
    Buffer *out = &request->reply.body;
    size_t count = context_of(request)->commands.count - context_of(request)->thread_count;
    if (count == 0) {
        json_write_raw(out, "results", "[]");
        return true;
    }
    const Command *commands =
        context_of(request)->commands.items + context_of(request)->thread_count;
    size_t bad_index;
    CommandError error =
        executor_check(executor, commands, count, &request->memory.allocator, &bad_index);
    if (error.kind) {
        return explain_entry(request, commands, bad_index, error);
    }
    json_begin_array(out, "results");
    int64_t work = 0;
    for (size_t i = 0; i < count && !out->failed; i++) {
        CommandResult applied;
        error = executor_apply(executor, &commands[i], &applied);
        if (error.kind) {
            return explain_entry(request, commands, i, error);
        }
        work += applied.work;
        if (work > MAX_BATCH_WORK && count > 1) {
            return explain_overwork(request, i);
        }
        render_batch_entry(out, executor, commands[i].op, &applied);
    }
    json_end_array(out);
    return true;
}
