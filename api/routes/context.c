#include "api/routes/context.h"

bool context_explain_no_executor(Request *request) {
    return problem_set(&request->problem, PROBLEM_NOT_FOUND, NULL,
                       "There is no executor \"%.100s\". GET /executors lists them.", request->id);
}

bool context_require_executor(Request *request) {
    if (handle_is_broken(context_handle(request))) {
        return problem_set(
            &request->problem, PROBLEM_REPLAY_MISMATCH, NULL,
            "The stored commands of \"%s\" no longer give the results that were reported, "
            "under rules version %d. Export it with GET .../commands, or delete it.",
            request->id, RULES_VERSION);
    }
    if (!context_executor(request)) {
        return context_explain_no_executor(request);
    }
    return true;
}
