// Settings to deploy: pools as Java code and as Spring Boot properties. Where a form cannot express
// a setting, its note says so.
#ifndef STEPPOOL_API_STUDY_DEPLOY_H
#define STEPPOOL_API_STUDY_DEPLOY_H

#include "api/base/buffer.h"
#include "core/pool/config.h"
#include "core/pool/queue.h"
#include "core/pool/timers.h"

enum { HIKARI_LEAST_TIMEOUT_MILLIS = 250 };

typedef struct {
    const char *name;         // NULL for a study's only pool
    Config config;            // legal, and JDK or TOMCAT
    int64_t max_queue_micros; // or NEVER
    QueueOrder queue_order;
    bool serves_web; // Tomcat's properties then come first, as they do for its model
} DeployedPool;

typedef struct {
    const char *name;
    int64_t size;
    int64_t timeout_micros; // or NEVER
} DeployedConnectionPool;

// All borrowed. Empty when zeroed.
typedef struct {
    const DeployedPool *pools;
    size_t pool_count;
    const DeployedConnectionPool *connection_pools;
    size_t connection_pool_count;
} Deployment;

// Writes the member "deploy", an array of {"title", "language", "text", "note"}.
void deploy_write(Buffer *out, const Deployment *deployment);

#endif
