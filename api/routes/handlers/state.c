// An executor's threads and queue, now or at any past moment.
#include "api/base/json_writer.h"
#include "api/executors/render/render.h"
#include "api/routes/context.h"
#include "api/routes/handlers/as_of.h"
#include "api/routes/handlers/handlers.h"
#include "core/base/minmax.h"

enum { QUEUE_LIMIT = AS_OF_FIELD_COUNT };
static const Field QUERY[] = {
    AS_OF_FIELDS,
    [QUEUE_LIMIT] = {"queueLimit", FIELD_INTEGER, .max = MAX_EXACT_INTEGER},
};

static int64_t queue_limit(const Request *request) {
    return value_integer_or(request->query[QUEUE_LIMIT], INT64_MAX);
}

static bool is_bulky(const Request *request, const Executor *executor) {
    const Pool *pool = &executor->pool;
    if (as_of_is_given(request)) {
        return executor_replay_cost(executor) > BULKY_REPLAY_COST;
    }
    int64_t queued = (int64_t)pool->queue.size;
    int64_t shown = min_of(queued, queue_limit(request));
    return pool->workers.size + shown + history_wait_count(&executor->history) > BULKY_ITEMS;
}

static void write_state(Request *request, const Pool *pool, int64_t version) {
    Buffer *out = &request->reply.body;
    const History *history = &context_executor(request)->history;
    Summary summary = summary_of(pool, version);
    json_begin_object(out, NULL);
    render_summary_figures(out, request->id, &summary);
    render_state_warnings(out, pool, history);
    render_state_members(out, pool, history, queue_limit(request));
    json_end_object(out);
}

static bool serve(Request *request) {
    const Executor *executor = context_executor(request);
    Moment moment = as_of_resolve(request, executor);
    if (moment.version == history_version(&executor->history) &&
        moment.step == executor->pool.now) {
        write_state(request, &executor->pool, moment.version);
        return true;
    }
    Pool past;
    if (!context_replay_to(request, moment, &past)) {
        return false;
    }
    write_state(request, &past, moment.version);
    pool_destroy(&past);
    return true;
}

const Endpoint STATE = {
    .driver = &DRIVER_EXECUTOR,
    .effect = EFFECT_READ,
    .query = FIELDS(QUERY),
    .check = as_of_check,
    .is_bulky = is_bulky,
    .serve = serve,
};
