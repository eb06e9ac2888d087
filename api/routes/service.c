#include "api/routes/service.h"

#include <inttypes.h>

#include "api/base/clock.h"
#include "api/executors/pipeline/cache.h"

const char STEPPOOL_VERSION[] = VERSION;

void service_init(Service *service, const ServiceSetup *setup) {
    *service = (Service){
        .limits = setup->limits,
        .scheduler = setup->scheduler,
        .store = setup->store,
        .assets = setup->assets,
        .budget = {.limit = (size_t)setup->limits.max_memory_bytes, .source = setup->allocator},
        .started_at_micros = monotonic_micros(),
    };
    document_init_library();
    table_init(&service->table, &service->budget);
    cache_follow_store(service);
}

void service_destroy(Service *service) {
    table_destroy(&service->table);
}

bool check_store(const Service *service, StoreStatus status, Problem *problem) {
    switch (status) {
    case STORE_OK:
        return true;
    case STORE_CONFLICT:
        return problem_set(
            problem, PROBLEM_BUSY, NULL,
            "Other nodes keep changing this executor first. Nothing was done; retry.");
    case STORE_FULL:
        return problem_set(problem, PROBLEM_OUT_OF_CAPACITY, NULL,
                           "There are already %" PRId64
                           " executors, the limit. Delete some, or raise "
                           "--max-executors.",
                           service->limits.max_executors);
    case STORE_UNKNOWN:
        return problem_set(
            problem, PROBLEM_OUTCOME_UNKNOWN, NULL,
            "The database went away during the commit, so the change may or may not have "
            "been made. A retry with If-Match is safe.");
    default:
        return problem_set(
            problem, PROBLEM_STORAGE_FAILED, NULL,
            "The store failed, and nothing was changed. The server's log has the cause.");
    }
}
