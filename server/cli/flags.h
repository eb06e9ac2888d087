// The flags of the commands that ask a question. Most are the route's query parameters.
#ifndef STEPPOOL_SERVER_CLI_FLAGS_H
#define STEPPOOL_SERVER_CLI_FLAGS_H

#include "server/cli/subcommand.h"

extern const FlagGroup OUTPUT_FLAGS;
extern const FlagGroup SCENARIO_FLAGS;
extern const FlagGroup VARY_FLAGS;
extern const FlagGroup TUNE_FLAGS;
extern const FlagGroup OBJECTIVE_FLAGS;
extern const FlagGroup POOL_SIZE_FLAGS;
extern const FlagGroup POOL_FLAGS;
extern const FlagGroup TRACE_FLAGS;

#endif
