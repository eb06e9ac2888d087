// --tune and --vary, which stand for a --set of the scenario's whole `tune` or `vary`.
#ifndef STEPPOOL_SERVER_CLI_SHORTHANDS_H
#define STEPPOOL_SERVER_CLI_SHORTHANDS_H

#include "server/cli/subcommand.h"

// Adds that --set's value to `out`, or nothing if neither flag is given. Returns false after saying
// why.
bool shorthands_expand(const Invocation *invocation, Buffer *out);

// If the problem is with what a shorthand gave, makes it name that flag, and not --set or a line.
void shorthands_correct(const Invocation *invocation, Problem *problem);

#endif
