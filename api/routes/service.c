#include "api/routes/service.h"

#include "api/base/document.h"
#include "api/executors/pipeline/cache.h"

const char STEPPOOL_VERSION[] = VERSION;

void service_init(Service *service, const ServiceSetup *setup) {
    *service = (Service){
        .scheduler = setup->scheduler,
        .store = setup->store,
        .assets = setup->assets,
        .budget = {.limit = (size_t)setup->limits.max_memory_bytes, .source = setup->allocator},
    };
    document_init_library();
    const Limits *limits = &setup->limits;
    registry_init(
        &service->registry,
        (RegistryLimits){limits->max_executors, limits->max_waiters, limits->idle_ttl_seconds},
        &service->budget, setup->scheduler, setup->store);
    cache_yield_to_requests(&service->registry);
    cache_follow_store(&service->registry);
}

void service_destroy(Service *service) {
    registry_destroy(&service->registry);
}
