#include "api/routes/handlers/as_of.h"

#include <inttypes.h>

bool as_of_is_given(const Request *request) {
    return request->query[AT_VERSION].given || request->query[AT_STEP].given;
}

bool as_of_check(Request *request, const Executor *executor) {
    Value version = request->query[AT_VERSION];
    Value step = request->query[AT_STEP];
    Moment now = {history_version(&executor->history), executor->pool.now};
    if (version.given && step.given) {
        return problem_invalid(&request->problem, "atStep",
                               "cannot be given together with atVersion.");
    }
    if (version.integer > now.version) {
        return problem_invalid(&request->problem, "atVersion",
                               "lies in the future: the executor is at version %" PRId64 ".",
                               now.version);
    }
    if (step.integer > now.step) {
        return problem_invalid(&request->problem, "atStep",
                               "lies in the future: the clock reads %" PRId64 ".", now.step);
    }
    return true;
}

Moment as_of_resolve(const Request *request, const Executor *executor) {
    if (request->query[AT_STEP].given) {
        return executor_moment_at_step(executor, request->query[AT_STEP].integer);
    }
    int64_t latest = history_version(&executor->history);
    return executor_moment_at_version(executor,
                                      value_integer_or(request->query[AT_VERSION], latest));
}
