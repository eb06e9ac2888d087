// --help and the man page, both made from the tables of commands and flags.
#ifndef STEPPOOL_SERVER_CLI_HELP_H
#define STEPPOOL_SERVER_CLI_HELP_H

#include "server/cli/subcommand.h"

// These return the exit status.
int help_print_overview(void);
int help_print_command(const Subcommand *command);

#endif
