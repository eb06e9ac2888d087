#include "server/cli/help.h"

#include <stdlib.h>

#include "server/cli/dispatch.h"
#include "server/cli/options.h"
#include "server/cli/terminal.h"

enum { FLAG_HELP_COLUMN = 32, SERVER_HELP_COLUMN = 26, PURPOSE_COLUMN = 12 };

static const char TAGLINE[] = "Thread pools that you can step, rewind and load-test";

static const char SERVER_NOTES[] =
    "Each of these can also come from the environment, as in STEPPOOL_MAX_MEMORY=512M; commands "
    "read none of them. The dashboard is at /, and the API is described at /openapi.yaml.";

static const char EXIT_STATUSES[] =
    "A command exits with 0, with 1 when the objective is missed (FAIL) or the answer cannot be "
    "relied on (UNSURE), and with 2 for bad input. A FILE of - is standard input.";

// The same help in two forms.
typedef struct {
    Buffer out;
    bool is_roff;
} Help;

static void add_roff(Buffer *out, const char *text, size_t length) {
    buffer_add(out, "\\&"); // so that a leading dot or quote is no request
    for (size_t i = 0; i < length; i++) {
        const char *escape = text[i] == '\\'   ? "\\e"
                             : text[i] == '-'  ? "\\-"
                             : text[i] == '\'' ? "\\(aq"
                                               : NULL;
        buffer_add_bytes(out, escape ? escape : text + i, escape ? strlen(escape) : 1);
    }
    buffer_add(out, "\n");
}

static void add_paragraph(Help *help, const char *text) {
    if (help->is_roff) {
        buffer_add(&help->out, ".PP\n");
        add_roff(&help->out, text, strlen(text));
    } else {
        buffer_add(&help->out, "\n");
        terminal_add_wrapped(&help->out, text, 0);
    }
}

static void add_title(Help *help, const char *title) {
    buffer_printf(&help->out, help->is_roff ? ".SS %s\n" : "\n%s:\n", title);
}

// A term with its value, and its meaning from `column` on.
static void add_term(Help *help, const char *term, const char *value, const char *meaning,
                     size_t column) {
    Buffer *out = &help->out;
    if (help->is_roff) {
        buffer_add(out, ".TP\n\\fB");
        add_roff(out, term, strlen(term));
        out->length -= !out->failed; // the value goes on the same line
        buffer_add(out, " \\fI");
        add_roff(out, value, strlen(value));
        buffer_add(out, "\\fR");
        add_roff(out, meaning, strlen(meaning));
        return;
    }
    size_t width = strlen("  ") + strlen(term) + strlen(" ") + strlen(value);
    bool fits = width < column;
    buffer_printf(out, "  %s %s%s%*s", term, value, fits ? "" : "\n",
                  (int)(fits ? column - width : column), "");
    terminal_add_wrapped(out, meaning, column);
}

static void add_example(Help *help, const char *example) {
    add_title(help, "Example");
    buffer_add(&help->out, help->is_roff ? ".EX\n" : "");
    while (*example) {
        size_t length = strcspn(example, "\n");
        if (help->is_roff) {
            add_roff(&help->out, example, length);
        } else {
            buffer_printf(&help->out, "  %.*s\n", (int)length, example);
        }
        example += length + (example[length] == '\n');
    }
    buffer_add(&help->out, help->is_roff ? ".EE\n" : "");
}

static void add_group(Help *help, const FlagGroup *group) {
    add_title(help, group->title);
    for (const SubcommandFlag *flag = group->flags; flag < group->flags + group->count; flag++) {
        add_term(help, flag_label(flag).text, flag->value_name ? flag->value_name : "", flag->help,
                 FLAG_HELP_COLUMN);
    }
}

// The first command that has the group.
static const Subcommand *group_owner(const FlagGroup *group) {
    for (const Subcommand *const *command = SUBCOMMANDS;; command++) {
        for (size_t i = 0; i < subcommand_group_count(*command); i++) {
            if ((*command)->groups[i] == group) {
                return *command;
            }
        }
    }
}

// The man page describes a group of flags once.
static void add_command(Help *help, const Subcommand *command) {
    buffer_printf(&help->out,
                  help->is_roff ? ".SH steppool %s %s [FLAG]...\n"
                                : "Usage: steppool %s %s [FLAG]...\n",
                  command->name, command->operands);
    add_paragraph(help, command->description);
    add_example(help, command->example);
    for (size_t i = 0; i < subcommand_group_count(command); i++) {
        const FlagGroup *group = command->groups[i];
        if (help->is_roff && group_owner(group) != command) {
            add_title(help, group->title);
            buffer_printf(&help->out, "As for\n.BR %s .\n", group_owner(group)->name);
        } else {
            add_group(help, group);
        }
    }
}

static void add_overview(Help *help) {
    add_title(help, "Commands, which need no server");
    for (const Subcommand *const *command = SUBCOMMANDS; *command; command++) {
        add_term(help, (*command)->name, "", (*command)->purpose, PURPOSE_COLUMN);
    }
    add_paragraph(help, EXIT_STATUSES);
    add_title(help, "With no command, it serves over HTTP");
    OptionHelp option;
    for (size_t i = 0; options_describe(i, &option); i++) {
        add_term(help, option.label, option.value_name, option.help, SERVER_HELP_COLUMN);
    }
    add_paragraph(help, SERVER_NOTES);
}

static void add_man_page(Help *help) {
    buffer_printf(&help->out,
                  ".TH STEPPOOL 1 \"\" \"steppool %s\"\n.nh\n.ad l\n.SH NAME\nsteppool \\- %s\n"
                  ".SH SYNOPSIS\n.B steppool\n.IR COMMAND \" [\" ARGUMENT ]...\n.br\n"
                  ".B steppool\n.RI [ FLAG ]...\n.SH DESCRIPTION\n",
                  STEPPOOL_VERSION, TAGLINE);
    add_overview(help);
    for (const Subcommand *const *command = SUBCOMMANDS; *command; command++) {
        add_command(help, *command);
    }
}

static int print_and_free(Help *help) {
    bool is_printed = terminal_print(&help->out);
    buffer_free(&help->out);
    return is_printed ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

int help_print_overview(void) {
    Allocator system = allocator_system();
    Help help = {.out.allocator = &system};
    buffer_printf(&help.out,
                  "Usage: steppool [FLAG]...\n       steppool COMMAND [ARGUMENT]...\n%s.\n",
                  TAGLINE);
    add_overview(&help);
    return print_and_free(&help);
}

int help_print_command(const Subcommand *command) {
    Allocator system = allocator_system();
    Help help = {.out.allocator = &system};
    add_command(&help, command);
    return print_and_free(&help);
}

static int run_help(const Invocation *invocation) {
    if (invocation_value(invocation, "roff")) {
        Allocator system = allocator_system();
        Help help = {.out.allocator = &system, .is_roff = true};
        add_man_page(&help);
        return print_and_free(&help);
    }
    if (invocation->operand_count == 0) {
        return help_print_overview();
    }
    const Subcommand *command = dispatch_find(invocation->operands[0]);
    if (!command) {
        terminal_complain("There is no command %s. Try 'steppool help'.", invocation->operands[0]);
        return EXIT_BAD_INPUT;
    }
    return help_print_command(command);
}

static const SubcommandFlag HELP_FLAGS[] = {
    {"roff", NULL, "Print the man page's source", .is_local = true},
};
static const FlagGroup HELP_GROUP = FLAG_GROUP("Flags", HELP_FLAGS);

const Subcommand SUBCOMMAND_HELP = {
    .name = "help",
    .operands = "[COMMAND]",
    .max_operands = 1,
    .purpose = "Explain a command, with an example; the same as COMMAND --help",
    .description = "Prints a command's flags and an example, or else the list of commands.",
    .example = "steppool help tune",
    .groups = {&HELP_GROUP},
    .run = run_help,
};
