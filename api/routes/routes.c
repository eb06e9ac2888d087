#include "api/routes/routes.h"

#include "api/routes/handlers/handlers.h"
#include "api/routes/study_driver.h"
#include "api/study/draft/question.h"
#include "api/study/pool/questions.h"
#include "api/study/scenario/questions/questions.h"

#define EXECUTOR "/executors/{id}"

const Route ROUTES[] = {
    {"POST", EXECUTOR "/step", "step", .endpoint = &ONE_COMMAND, .op = OP_STEP},
    {"POST", EXECUTOR "/tasks", "submitTask", .endpoint = &ONE_COMMAND, .op = OP_SUBMIT_TASK},
    {"DELETE", EXECUTOR "/tasks/{taskId}", "cancelTask", .endpoint = &ONE_COMMAND,
     .op = OP_CANCEL_TASK},
    {"POST", EXECUTOR "/tasks/{taskId}/complete", "completeTask", .endpoint = &ONE_COMMAND,
     .op = OP_COMPLETE_TASK},
    {"POST", EXECUTOR "/threads", "addThread", .endpoint = &ONE_COMMAND, .op = OP_ADD_THREAD},
    {"DELETE", EXECUTOR "/threads/{threadName}", "shutdownThread", .endpoint = &ONE_COMMAND,
     .op = OP_SHUTDOWN_THREAD},
    {"POST", EXECUTOR "/shutdown", "shutdown", .endpoint = &ONE_COMMAND, .op = OP_SHUTDOWN},
    {"POST", EXECUTOR "/shutdown-now", "shutdownNow", .endpoint = &ONE_COMMAND,
     .op = OP_SHUTDOWN_NOW},
    {"POST", EXECUTOR "/prestart", "prestartCoreThreads", .endpoint = &ONE_COMMAND,
     .op = OP_PRESTART},
    {"PATCH", EXECUTOR, "configure", .endpoint = &ONE_COMMAND, .op = OP_CONFIGURE},
    {"POST", EXECUTOR "/commands", "runCommands", .endpoint = &BATCH},

    {"GET", EXECUTOR, "getExecutor", .endpoint = &SUMMARY},
    {"GET", EXECUTOR "/state", "getState", .endpoint = &STATE},
    {"GET", EXECUTOR "/commands", "exportCommands", .endpoint = &EXPORT},
    {"GET", EXECUTOR "/tasks", "listTasks", .endpoint = &TASK_LIST},
    {"GET", EXECUTOR "/tasks/{taskId}", "getTask", .endpoint = &TASK},
    {"GET", EXECUTOR "/events", "getEvents", .endpoint = &EVENTS, .access = ACCESS_TOKEN_IN_QUERY},
    {"GET", EXECUTOR "/termination", "awaitTermination", .endpoint = &TERMINATION},
    {"GET", EXECUTOR "/metrics", "getExecutorMetrics", .endpoint = &POOL_METRICS},

    {"PUT", EXECUTOR, "putExecutor", .endpoint = &CREATION},
    {"DELETE", EXECUTOR, "deleteExecutor", .endpoint = &DELETION},
    {"GET", "/executors", "listExecutors", .endpoint = &EXECUTOR_LIST},
    {"POST", "/executors", "createExecutor", .endpoint = &CREATION},
    {"DELETE", "/executors", "deleteExecutors", .endpoint = &PREFIX_DELETION},

    {"POST", "/simulations", "simulate", .endpoint = &QUESTION, .question = &QUESTION_SIMULATE},
    {"POST", "/sizing", "sizePool", .endpoint = &QUESTION, .question = &QUESTION_SIZE},
    {"POST", "/scenarios/run", "runScenario", .endpoint = &QUESTION, .question = &QUESTION_RUN},
    {"POST", "/scenarios/edit", "editScenario", .endpoint = &QUESTION, .question = &QUESTION_EDIT},
    {"POST", "/scenarios/capacity", "findCapacity", .endpoint = &QUESTION,
     .question = &QUESTION_CAPACITY},
    {"POST", "/scenarios/tune", "tuneScenario", .endpoint = &QUESTION, .question = &QUESTION_TUNE},
    {"POST", "/scenarios/remedies", "findRemedies", .endpoint = &QUESTION,
     .question = &QUESTION_REMEDIES},
    {"POST", "/scenarios/draft", "draftScenario", .endpoint = &QUESTION,
     .question = &QUESTION_DRAFT},

    {"GET", "/metrics", "getMetrics", .endpoint = &SERVICE_METRICS},
    {"GET", "/access", "getAccess", .endpoint = &CALLER_ACCESS},
    {"GET", "/healthz", "getHealth", .endpoint = &HEALTH, .access = ACCESS_PUBLIC},
    {"GET", "/openapi.yaml", "getOpenApi", .endpoint = &ASSET, .access = ACCESS_PUBLIC},
    {"GET", "/assets/{name}", "getAsset", .endpoint = &ASSET, .access = ACCESS_PUBLIC},
    {"GET", "/assets/{folder}/{name}", "getFolderAsset", .endpoint = &ASSET,
     .access = ACCESS_PUBLIC},
    {"GET", "/", "getDashboard", .endpoint = &DASHBOARD, .access = ACCESS_PUBLIC},
};

const size_t ROUTE_COUNT = COUNT_OF(ROUTES);

_Static_assert(COUNT_OF(ROUTES) <= MAX_ROUTES, "the metrics need a place for every route");
