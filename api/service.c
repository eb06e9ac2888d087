#include "api/service.h"

#include "api/base/clock.h"
#include "api/pipeline/housekeeping.h"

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
    documents_init();
    table_init(&service->table, &service->budget);
    follow_other_nodes(service);
}

void service_destroy(Service *service) {
    table_destroy(&service->table);
}
