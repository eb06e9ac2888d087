// A command, such as `steppool run`: what it takes, and what one command line gave it. Its help and
// its part of the man page are made from the same description.
#ifndef STEPPOOL_SERVER_CLI_SUBCOMMAND_H
#define STEPPOOL_SERVER_CLI_SUBCOMMAND_H

#include "api/base/fields.h"

enum { EXIT_MISSED = 1, EXIT_BAD_INPUT = 2 };

// A command may add one parameter of its own to the flags. A local flag makes room for another.
enum { MAX_FLAG_GROUPS = 5, MAX_OPERANDS = 64, MAX_GIVEN_FLAGS = MAX_QUERY_PARAMETERS - 1 };

typedef struct {
    const char *name;       // as in a query: "p99WaitMillis" is --p99-wait-millis
    const char *value_name; // NULL for a switch
    const char *help;
    bool is_local; // the command reads it, and the question never sees it
    bool is_repeatable;
} SubcommandFlag;

typedef struct {
    const char *title;
    const SubcommandFlag *flags;
    size_t count;
} FlagGroup;

#define FLAG_GROUP(title, array)                                                                   \
    { title, array, COUNT_OF(array) }

typedef struct Invocation Invocation;

typedef struct {
    const char *name;
    const char *operands; // for the usage line, as in "FILE"
    size_t min_operands;
    size_t max_operands;
    const char *purpose; // one short line
    const char *description;
    const char *example;                      // lines of at most 96 columns
    const FlagGroup *groups[MAX_FLAG_GROUPS]; // up to the first NULL
    int (*run)(const Invocation *invocation); // returns the exit status
    const void *context;                      // for `run`
} Subcommand;

typedef struct {
    const SubcommandFlag *flag;
    const char *value; // "true" for a bare switch
} GivenFlag;

// Borrows the arguments.
struct Invocation {
    const Subcommand *command;
    const char *operands[MAX_OPERANDS];
    size_t operand_count;
    GivenFlag flags[MAX_GIVEN_FLAGS];
    size_t flag_count;
};

// Reads the arguments that follow the command's name, up to a NULL. Returns false after saying why.
bool invocation_read(Invocation *invocation, const Subcommand *command, char **arguments);

// The value of the flag with this name, or NULL.
const char *invocation_value(const Invocation *invocation, const char *name);

typedef struct {
    char text[64];
} FlagLabel;

FlagLabel flag_label(const SubcommandFlag *flag); // as in "--p99-wait-millis"

static inline size_t subcommand_group_count(const Subcommand *command) {
    size_t count = 0;
    while (count < MAX_FLAG_GROUPS && command->groups[count]) {
        count++;
    }
    return count;
}

#endif
