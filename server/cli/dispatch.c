#include "server/cli/dispatch.h"

#include "api/base/tree/nearest.h"
#include "server/cli/help.h"
#include "server/cli/terminal.h"

const Subcommand *const SUBCOMMANDS[] = {
    &SUBCOMMAND_DRAFT,    &SUBCOMMAND_RUN,
    &SUBCOMMAND_CAPACITY, &SUBCOMMAND_TUNE,
    &SUBCOMMAND_REMEDIES, &SUBCOMMAND_SIZE,
    &SUBCOMMAND_SIMULATE, &SUBCOMMAND_BACKUP,
    &SUBCOMMAND_HELP,     NULL,
};

const Subcommand *dispatch_find(const char *name) {
    const Subcommand *const *command = SUBCOMMANDS;
    while (*command && strcmp((*command)->name, name) != 0) {
        command++;
    }
    return *command;
}

static const char *nearest_command(const char *typed) {
    Nearest nearest = {.typed = typed};
    for (const Subcommand *const *command = SUBCOMMANDS; *command; command++) {
        nearest_consider(&nearest, (*command)->name);
    }
    return nearest.name;
}

static bool wants_help(char **arguments) {
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++) {
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0) {
            return true;
        }
    }
    return false;
}

static int run_command(const Subcommand *command, char **arguments) {
    if (wants_help(arguments)) {
        return help_print_command(command);
    }
    Invocation invocation;
    return invocation_read(&invocation, command, arguments) ? command->run(&invocation)
                                                            : EXIT_BAD_INPUT;
}

bool dispatch_run(int argc, char **argv, int *exit_status) {
    const char *name = argc > 1 && argv[1][0] != '-' ? argv[1] : NULL;
    const Subcommand *command = name ? dispatch_find(name) : NULL;
    const char *meant = name && !command ? nearest_command(name) : NULL;
    if (!command && !meant) {
        return false;
    }
    terminal_init();
    if (command) {
        *exit_status = run_command(command, argv + 2);
    } else {
        terminal_complain("There is no command %s. Did you mean %s?", name, meant);
        *exit_status = EXIT_BAD_INPUT;
    }
    return true;
}
