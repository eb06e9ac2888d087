// The table of commands, and the choice between a command and the server.
#ifndef STEPPOOL_SERVER_CLI_DISPATCH_H
#define STEPPOOL_SERVER_CLI_DISPATCH_H

#include "server/cli/subcommand.h"

extern const Subcommand SUBCOMMAND_DRAFT;
extern const Subcommand SUBCOMMAND_RUN;
extern const Subcommand SUBCOMMAND_CAPACITY;
extern const Subcommand SUBCOMMAND_TUNE;
extern const Subcommand SUBCOMMAND_REMEDIES;
extern const Subcommand SUBCOMMAND_SIZE;
extern const Subcommand SUBCOMMAND_SIMULATE;
extern const Subcommand SUBCOMMAND_BACKUP;
extern const Subcommand SUBCOMMAND_HELP;

// In the order of the help. Ends with NULL.
extern const Subcommand *const SUBCOMMANDS[];

// NULL if there is none.
const Subcommand *dispatch_find(const char *name);

// Runs the command that the first argument names. Returns false if the arguments are the server's.
bool dispatch_run(int argc, char **argv, int *exit_status);

#endif
