#include "server/cli/subcommand.h"

#include <ctype.h>

#include "api/base/tree/nearest.h"
#include "server/cli/terminal.h"

FlagLabel flag_label(const SubcommandFlag *flag) {
    FlagLabel label = {"--"};
    size_t length = strlen(label.text);
    for (const char *c = flag->name; *c && length + 2 < sizeof label.text; c++) {
        if (isupper((unsigned char)*c)) {
            label.text[length++] = '-';
        }
        label.text[length++] = (char)tolower((unsigned char)*c);
    }
    return label;
}

// NULL past the last one.
static const SubcommandFlag *flag_at(const Subcommand *command, size_t index) {
    for (size_t i = 0; i < subcommand_group_count(command); i++) {
        if (index < command->groups[i]->count) {
            return &command->groups[i]->flags[index];
        }
        index -= command->groups[i]->count;
    }
    return NULL;
}

static const SubcommandFlag *find_flag(const Subcommand *command, const char *label) {
    const SubcommandFlag *flag;
    for (size_t i = 0; (flag = flag_at(command, i)); i++) {
        if (strcmp(flag_label(flag).text, label) == 0) {
            break;
        }
    }
    return flag;
}

static bool refuse_unknown(const Subcommand *command, const char *typed) {
    Nearest nearest = {.typed = typed};
    FlagLabel best = {""};
    const SubcommandFlag *flag;
    for (size_t i = 0; (flag = flag_at(command, i)); i++) {
        FlagLabel label = flag_label(flag);
        nearest_consider(&nearest, label.text);
        if (nearest.name == label.text) {
            best = label;
            nearest.name = best.text;
        }
    }
    if (nearest.name) {
        return terminal_complain("%s has no flag %s. Did you mean %s?", command->name, typed,
                                 best.text);
    }
    return terminal_complain("%s has no flag %s. Try 'steppool %s --help'.", command->name, typed,
                             command->name);
}

static bool add_flag(Invocation *invocation, const SubcommandFlag *flag, const char *value) {
    if (!value) {
        return terminal_complain("%s needs a value: %s.", flag_label(flag).text, flag->value_name);
    }
    if (!flag->is_repeatable && invocation_value(invocation, flag->name)) {
        return terminal_complain("%s is given twice; give it once.", flag_label(flag).text);
    }
    if (invocation->flag_count == MAX_GIVEN_FLAGS) {
        return terminal_complain("There are more than %d flags, which is the limit.",
                                 MAX_GIVEN_FLAGS);
    }
    invocation->flags[invocation->flag_count++] = (GivenFlag){flag, value};
    return true;
}

// Moves `arguments` past a value that stands apart. As with the server's flags, there are no
// abbreviations, which a later flag could break.
static bool read_flag(Invocation *invocation, const char *argument, char ***arguments) {
    FlagLabel typed = {""};
    size_t length = strcspn(argument, "=");
    memcpy(typed.text, argument, length < sizeof typed.text ? length : sizeof typed.text - 1);
    const SubcommandFlag *flag = find_flag(invocation->command, typed.text);
    if (!flag) {
        return refuse_unknown(invocation->command, typed.text);
    }
    const char *value = flag->value_name ? NULL : "true";
    if (argument[length] == '=') {
        value = argument + length + 1;
    } else if (!value && **arguments && strncmp(**arguments, "--", 2) != 0) {
        value = *(*arguments)++;
    }
    return add_flag(invocation, flag, value);
}

// An operand is not quoted, as it may be a URL with a password.
static bool add_operand(Invocation *invocation, const char *argument) {
    const Subcommand *command = invocation->command;
    if (invocation->operand_count == command->max_operands ||
        invocation->operand_count == MAX_OPERANDS) {
        return terminal_complain("There are too many arguments. Usage: steppool %s %s [FLAG]...",
                                 command->name, command->operands);
    }
    invocation->operands[invocation->operand_count++] = argument;
    return true;
}

bool invocation_read(Invocation *invocation, const Subcommand *command, char **arguments) {
    *invocation = (Invocation){.command = command};
    bool takes_flags = true;
    for (const char *argument; (argument = *arguments++);) {
        bool is_flag = takes_flags && argument[0] == '-' && argument[1] != '\0';
        if (is_flag && strcmp(argument, "--") == 0) {
            takes_flags = false;
        } else if (is_flag ? !read_flag(invocation, argument, &arguments)
                           : !add_operand(invocation, argument)) {
            return false;
        }
    }
    if (invocation->operand_count < command->min_operands) {
        return terminal_complain("%s needs %s. Try 'steppool %s --help'.", command->name,
                                 command->operands, command->name);
    }
    return true;
}

const char *invocation_value(const Invocation *invocation, const char *name) {
    for (size_t i = 0; i < invocation->flag_count; i++) {
        if (strcmp(invocation->flags[i].flag->name, name) == 0) {
            return invocation->flags[i].value;
        }
    }
    return NULL;
}
