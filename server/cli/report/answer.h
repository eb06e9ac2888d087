// Runs a command that asks a question and prints its answer, in any of the four formats.
#ifndef STEPPOOL_SERVER_CLI_REPORT_ANSWER_H
#define STEPPOOL_SERVER_CLI_REPORT_ANSWER_H

#include "server/cli/subcommand.h"

// For a Subcommand's `run`. Its `context` must be a Report.
int answer_run(const Invocation *invocation);

#endif
