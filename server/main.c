// Runs a command, or else starts the parts of the server in order, serves until a signal comes, and
// stops them again.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/assets.h"
#include "server/cli/dispatch.h"
#include "server/cli/help.h"
#include "server/heap.h"
#include "server/log.h"
#include "server/store/open.h"
#include "server/supervisor.h"
#include "server/work_queues.h"

enum { MAX_DEFAULT_HTTP_THREADS = 8 };

typedef struct {
    Options options;
    AccessPolicy access;
    int listener_fd;
    Address address;
    Store *store;
    Heap heap;
    WorkQueues work_queues;
    Service service;
    Http http;
    Supervisor supervisor;
} Server;

static size_t http_thread_count(const Server *server) {
    if (server->options.http_threads > 0) {
        return (size_t)server->options.http_threads;
    }
    size_t half = ((size_t)server->work_queues.scheduler.cores + 1) / 2;
    return half < MAX_DEFAULT_HTTP_THREADS ? half : MAX_DEFAULT_HTTP_THREADS;
}

static bool open_store(Server *server) {
    if (!server->options.data) {
        log_info("no --data: nothing is kept, and executors are lost when the server stops");
        return true;
    }
    server->store = store_open(server->options.data);
    return server->store != NULL;
}

static bool serve(Server *server) {
    const Options *options = &server->options;
    bool has_workers = work_queues_start(&server->work_queues, server->store != NULL);
    ServiceSetup setup = {options->limits, &server->heap.allocator, &server->work_queues.scheduler,
                          server->store, ASSETS};
    service_init(&server->service, &setup);
    server->http = (Http){
        .service = &server->service,
        .access = &server->access,
        .timeout_seconds = options->timeout_seconds,
        .access_log = options->access_log,
    };
    bool served = has_workers && http_start(&server->http, http_thread_count(server)) &&
                  supervisor_run(&server->supervisor, &server->http, server->listener_fd,
                                 &server->address, options->max_connections);
    if (!served) {
        log_error("cannot start: the system has no threads, files or memory to spare");
    }
    http_stop(&server->http);
    work_queues_stop(&server->work_queues);
    if (server->store) {
        server->store->close(server->store);
    }
    service_destroy(&server->service);
    return served;
}

static bool run(Server *server) {
    const Options *options = &server->options;
    supervisor_block_signals();
    heap_init(&server->heap, &server->service.budget);
    if (!access_init(&server->access, options)) {
        return false;
    }
    server->listener_fd = listener_open(options->host, options->port, server->access.needs_loopback,
                                        &server->address);
    if (server->listener_fd < 0) {
        return false;
    }
    bool served = open_store(server) && serve(server);
    close(server->listener_fd);
    return served;
}

int main(int argc, char **argv) {
    int exit_status;
    if (dispatch_run(argc, argv, &exit_status)) {
        return exit_status;
    }
    static Server server;
    if (!options_read(&server.options, argc, argv)) {
        return EXIT_BAD_INPUT;
    }
    if (server.options.wants_help) {
        return help_print_overview();
    }
    if (server.options.wants_version) {
        printf("steppool %s\n", STEPPOOL_VERSION);
    } else if (!run(&server)) {
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
