#include "server/cli/shorthands.h"

#include <stdio.h>

#include "api/base/json_writer.h"
#include "api/base/tree/path.h"
#include "server/cli/terminal.h"

static const char DIGITS[] = "0123456789";

typedef struct {
    char text[PATH_SIZE];
} Path;

static Path path_of(const char *text) {
    Path path;
    snprintf(path.text, sizeof path.text, "%.*s", (int)strcspn(text, "="), text);
    return path;
}

// Returns what follows the "=", or NULL if either side is empty.
static const char *add_path(Buffer *out, const char *key, const char *text) {
    size_t length = strcspn(text, "=");
    json_write_string(out, key, path_of(text).text);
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

// Anything more would be YAML's own syntax.
static bool is_plain_list(const char *text) {
    static const char PLAIN[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+.";
    do {
        text += strspn(text, " ");
        size_t length = strspn(text, PLAIN);
        if (length == 0) {
            return false;
        }
        text += length + strspn(text + length, " ");
    } while (*text++ == ',');
    return text[-1] == '\0';
}

static bool add_values(Buffer *out, const char *text) {
    const char *values = add_path(out, NULL, text);
    if (!values || !is_plain_list(values)) {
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

// How many of the shorthand's flags name a path that holds this field.
static size_t count_naming(const Invocation *invocation, const Shorthand *shorthand,
                           const char *field) {
    size_t count = 0;
    for (size_t i = 0; i < invocation->flag_count; i++) {
        const GivenFlag *given = &invocation->flags[i];
        count += strcmp(given->flag->name, shorthand->name) == 0 &&
                 path_is_within(field, path_of(given->value).text);
    }
    return count;
}

static bool add_given(const Invocation *invocation, const Shorthand *shorthand, const char *text,
                      Buffer *out) {
    if (!shorthand->add(out, text)) {
        return false;
    }
    if (count_naming(invocation, shorthand, path_of(text).text) >= 2) {
        return terminal_complain("--%s names %s twice; give it once.", shorthand->name,
                                 path_of(text).text);
    }
    return true;
}

bool shorthands_expand(const Invocation *invocation, Buffer *out) {
    const Shorthand *shorthand = given_shorthand(invocation);
    if (!shorthand) {
        return true;
    }
    buffer_add(out, shorthand->opening);
    for (size_t i = 0; i < invocation->flag_count; i++) {
        const GivenFlag *given = &invocation->flags[i];
        if (strcmp(given->flag->name, shorthand->name) == 0 &&
            !add_given(invocation, shorthand, given->value, out)) {
            return false;
        }
    }
    buffer_add(out, shorthand->closing);
    return true;
}

void shorthands_correct(const Invocation *invocation, Problem *problem) {
    const Shorthand *shorthand = given_shorthand(invocation);
    if (!shorthand || (!path_is_within(problem->field, shorthand->name) &&
                       count_naming(invocation, shorthand, problem->field) == 0)) {
        return;
    }
    char *origin = strstr(problem->detail, " It comes from set.");
    if (origin) {
        *origin = '\0';
        while (problem->mark_count > 0 &&
               problem->marks[problem->mark_count - 1].end > origin - problem->detail) {
            problem->mark_count--;
        }
    }
    problem->line = 0;
    problem_append(problem, " It comes from {{%s}}.", shorthand->name);
}
