// A script is a list of commands, as a batch or a creation brings it. It is decoded into the
// request's context, and then runs whole or not at all.
#ifndef STEPPOOL_API_ROUTES_HANDLERS_SCRIPT_H
#define STEPPOOL_API_ROUTES_HANDLERS_SCRIPT_H

#include "api/routes/endpoint.h"

enum {
    MAX_BATCH_COMMANDS = 50000,
    MAX_BATCH_WORK = 5000000, // events and wake-ups, when there is more than one command
};

// Refuses one page of a longer export, so that nobody imports half a history unawares. A `next`
// of null is removed from the body, since no endpoint declares that field.
bool script_check_not_partial(json_t *body, Problem *problem);

// Makes room for `count` more of the request's commands.
bool script_reserve(Request *request, size_t count);

// Appends a JSON array of commands to the request's.
bool script_decode(Request *request, json_t *commands);

// Whether running the request's commands, or undoing them, could take long.
bool script_is_bulky(const Request *request, const Executor *executor);

// Runs the request's commands, but for its `threads`, and writes the member "results".
bool script_run(Request *request);

// Sets the problem that the error means, and returns false.
bool script_explain_error(Request *request, const Command *command, CommandError error);

#endif
