#include "api/routes/allowance.h"

typedef enum {
    PURPOSE_OTHER,
    PURPOSE_WIND_DOWN, // steps after a shutdown, which can be repeated without end
    PURPOSE_SHUT_DOWN, // moves the run state on, which can happen only twice
} Purpose;

static Purpose purpose_of(const Command *commands, size_t count, RunState state) {
    Purpose purpose = PURPOSE_SHUT_DOWN;
    for (size_t i = 0; i < count; i++) {
        Op op = commands[i].op;
        if (op == OP_SHUTDOWN && state == RUN_RUNNING) {
            state = RUN_SHUTDOWN;
        } else if (op == OP_SHUTDOWN_NOW && state < RUN_STOP) {
            state = RUN_STOP;
        } else if (op == OP_STEP && state != RUN_RUNNING && state != RUN_TERMINATED) {
            purpose = PURPOSE_WIND_DOWN;
        } else {
            return PURPOSE_OTHER;
        }
    }
    return purpose;
}

static Purpose purpose_of_request(const Request *request) {
    const ExecutorContext *context = context_of(request);
    const Executor *executor = context_executor(request);
    if (!executor || request->route->endpoint->effect != EFFECT_CHANGE) {
        return PURPOSE_OTHER;
    }
    RunState state = executor->pool.run_state;
    if (context->commands.count > 0) {
        return purpose_of(context->commands.items, context->commands.count, state);
    }
    return purpose_of(&context->command, 1, state);
}

void allowance_grant(Request *request) {
    Handle *handle = context_handle(request);
    Account *memory = &handle->memory;
    Purpose purpose = purpose_of_request(request);
    bool is_oversized = handle->registry->store && memory->used > memory->cap;
    bool is_plain_read =
        request->route->endpoint->effect == EFFECT_READ && request->wait_millis == 0;

    // Such an executor may fill the budget alone. The limit on unsent replies still holds.
    bool is_exempt = is_oversized && (is_plain_read || purpose == PURPOSE_SHUT_DOWN);
    request->memory.spending = is_exempt ? SPEND_REGARDLESS : SPEND_ON_READING;
    if (purpose != PURPOSE_OTHER) {
        memory->spending = request->memory.spending;
        memory->cap *= 2;
    }
}

void allowance_withdraw(Request *request) {
    Account *memory = &context_handle(request)->memory;
    memory->spending = SPEND_ON_EXECUTORS;
    memory->cap = budget_executor_share(memory->budget);
}
