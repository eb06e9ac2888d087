#include "server/cli/shorthands.h"

#include <stdio.h>

#include "api/base/json_writer.h"
#include "api/base/tree/path.h"
#include "server/cli/terminal.h"

static const char DIGITS[] = "0123456789";

// Returns what follows the "=", or NULL if either side is empty.
static const char *add_path(Buffer *out, const char *key, const char *text) {
    size_t length = strcspn(text, "=");
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%.*s", (int)length, text);
    json_write_string(out, key, path);
    return length > 0 && text[length] && text[length + 1] ? text + length + 1 : NULL;
}

static bool add_range(Buffer *out, const char *text) {
    json_begin_object(out, NULL);
    const char *min = add_path(out, "path", text);
    const char *dots = min ? min + strspn(min, DIGITS) : NULL;
    const char *max = dots != min && strncmp(dots, "..", 2) == 0 ? dots + 2 : "";
    if (!min || !*max || max[strspn(max, DIGITS)] != '\0') {
        return terminal_complain("--tune must be PATH=MIN..MAX with whole numbers, as in "
                                 "resources.db.size=1..100; got \"%s\".",
                                 text);
    }
    buffer_printf(out, ",\"min\":%.*s,\"max\":%s}", (int)(dots - min), min, max);
    return true;
}

static bool add_values(Buffer *out, const char *text) {
    const char *values = add_path(out, NULL, text);
    if (!values || strpbrk(values, "[]{}\"'#")) {
        return terminal_complain("--vary must be PATH=A,B,... with numbers or words, as in "
                                 "resources.db.size=10,20; got \"%s\".",
                                 text);
    }
    buffer_printf(out, ": [%s]", values);
    return true;
}

typedef struct {
    const char *name;
    const char *opening;
    const char *closing;
    bool (*add)(Buffer *out, const char *text);
} Shorthand;

// No command has both. NULL if neither is given.
static const Shorthand *given_shorthand(const Invocation *invocation) {
    static const Shorthand SHORTHANDS[] = {
        {"tune", "tune=[", "]", add_range},
        {"vary", "vary={", "}", add_values},
    };
    for (size_t i = 0; i < COUNT_OF(SHORTHANDS); i++) {
        if (invocation_value(invocation, SHORTHANDS[i].name)) {
            return &SHORTHANDS[i];
        }
    }
    return NULL;
}

bool shorthands_expand(const Invocation *invocation, Buffer *out) {
    const Shorthand *shorthand = given_shorthand(invocation);
    if (!shorthand) {
        return true;
    }
    buffer_add(out, shorthand->opening);
    for (size_t i = 0; i < invocation->flag_count; i++) {
        const GivenFlag *given = &invocation->flags[i];
        if (strcmp(given->flag->name, shorthand->name) == 0 && !shorthand->add(out, given->value)) {
            return false;
        }
    }
    buffer_add(out, shorthand->closing);
    return true;
}

void shorthands_correct(const Invocation *invocation, Problem *problem) {
    const Shorthand *shorthand = given_shorthand(invocation);
    MessageOption last;
    if (shorthand && path_is_within(problem->field, shorthand->name) && problem->mark_count > 0 &&
        message_option(problem_message(problem), problem->mark_count - 1, &last) &&
        strcmp(last.name, "set.") == 0) {
        problem->detail[problem->marks[--problem->mark_count].start] = '\0';
        problem_append(problem, "{{%s}}.", shorthand->name);
    }
}
