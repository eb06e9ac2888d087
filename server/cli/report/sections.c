#include "server/cli/report/sections.h"

#include "server/cli/report/figures.h"
#include "server/cli/terminal.h"

Verdict verdict_of_runs(json_t *reply) {
    Verdict verdict = VERDICT_NONE;
    size_t i;
    json_t *run;
    json_array_foreach (member_at(reply, "runs"), i, run) {
        json_t *meets = member_at(run, "meetsObjective");
        if (json_is_false(meets)) {
            return VERDICT_FAIL;
        }
        verdict = meets ? VERDICT_PASS : verdict;
    }
    return verdict;
}

// Names the first limit that the run misses.
static const char *missed_words(json_t *run) {
    static const char *const WORDS[][2] = {
        {"p99ResponseMillis", "p99"},    {"meanResponseMillis", "mean"},
        {"p99WaitMillis", "p99 wait"},   {"meanWaitMillis", "mean wait"},
        {"failedFraction", "failed"},    {"lostFraction", "lost"},
        {"recoverySeconds", "recovery"}, {"deadlocks", "deadlock"},
        {"growingQueues", "overload"},   {"offeredLoad", "overload"},
    };
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strcmp(string_at(run, "misses[0].limit"), WORDS[i][0]) == 0) {
            return document_printf("missed: %s", WORDS[i][1]);
        }
    }
    return "missed";
}

void section_set_objective(Table *table, json_t *run) {
    json_t *meets = member_at(run, "meetsObjective");
    if (json_is_true(meets) && has_warning(run, "UNSTABLE_ANSWER")) {
        table_set(table, "Objective", CELL_WORDS, STYLE_WARNING, "met by luck");
        return;
    }
    const char *word = json_is_true(meets) ? "met" : missed_words(run);
    table_set(table, "Objective", CELL_WORDS, json_is_true(meets) ? STYLE_GOOD : STYLE_BAD,
              meets ? word : NULL);
}

void section_misses(Page *page, const char *heading, json_t *run) {
    Table table = {0};
    size_t i;
    json_t *miss;
    json_array_foreach (member_at(run, "misses"), i, miss) {
        const char *limit = string_at(miss, "limit");
        double allowed = number_at(miss, "allowed");
        double got = number_at(miss, "got");
        table_add_row(&table);
        table_set_name(&table, "Source", string_at(miss, "source"));
        table_set_name(&table, "Limit", limit);
        table_set_figure(&table, "Allowed", figure_of_limit(limit, allowed, got));
        table_set(&table, "Got", CELL_FIGURE, STYLE_BAD, figure_of_limit(limit, got, allowed));
    }
    table_write(page, heading, &table);
}

static void add_warning(Page *page, const char *heading, json_t *warning, const char *prefix,
                        json_t *seen) {
    if (json_object_size(seen) == 0) {
        page_heading(page, heading);
    }
    json_object_set(seen, string_at(warning, "detail"), warning);
    page_item(page, STYLE_WARNING, string_at(warning, "code"),
              document_printf("%s%s", prefix, string_at(warning, "detail")));
}

static const char *runs_with_warning(json_t *runs, size_t first, const char *code) {
    if (json_array_size(runs) == 1) {
        return "";
    }
    size_t others = 0;
    for (size_t i = first + 1; i < json_array_size(runs); i++) {
        others += has_warning(json_array_get(runs, i), code);
    }
    return others == 0 ? document_printf("(run %zu) ", first + 1)
                       : document_printf("(run %zu, and %zu more) ", first + 1, others);
}

void section_warnings(Page *page, const char *heading, json_t *reply) {
    json_t *runs = member_at(reply, "runs");
    json_t *seen = json_object();
    size_t i;
    json_t *warning;
    json_array_foreach (member_at(reply, "warnings"), i, warning) {
        add_warning(page, heading, warning, "", seen);
    }
    for (size_t run = 0; run < json_array_size(runs); run++) {
        json_array_foreach (member_at(json_array_get(runs, run), "warnings"), i, warning) {
            const char *code = string_at(warning, "code");
            if (!json_object_get(seen, code) &&
                !json_object_get(seen, string_at(warning, "detail"))) {
                add_warning(page, heading, warning, runs_with_warning(runs, run, code), seen);
            }
            json_object_set(seen, code, warning);
        }
    }
}

// In a scenario, a snippet's title begins with the name of its pool or resource, and a colon.
static bool is_for_same_part(json_t *a, json_t *b) {
    const char *title = string_at(a, "title");
    const char *colon = strchr(title, ':');
    return !colon || strncmp(title, string_at(b, "title"), (size_t)(colon + 1 - title)) == 0;
}

// The first form of each part's settings is the likeliest to be wanted.
void section_deploy(Page *page, json_t *deploy) {
    bool has_more = false;
    size_t i;
    json_t *snippet;
    json_array_foreach (deploy, i, snippet) {
        if (i > 0 && !page->is_verbose &&
            is_for_same_part(snippet, json_array_get(deploy, i - 1))) {
            has_more = true;
            continue;
        }
        if (i == 0) {
            page_heading(page, "Settings to deploy");
        } else {
            buffer_add(page->out, "\n");
        }
        page_paragraph(page, STYLE_NONE, document_printf("%s:", string_at(snippet, "title")));
        page_code(page, string_at(snippet, "language"), string_at(snippet, "text"));
        if (*string_at(snippet, "note")) {
            page_paragraph(page, STYLE_NONE, string_at(snippet, "note"));
        }
    }
    if (has_more) {
        page_paragraph(page, STYLE_FAINT,
                       "--verbose adds the other forms for Java and Spring Boot.");
    }
}

void section_assumptions(Page *page, json_t *reply) {
    page_begin_details(page, "Assumptions");
    size_t i;
    json_t *assumption;
    json_array_foreach (member_at(reply, "assumptions"), i, assumption) {
        page_item(page, STYLE_FAINT, NULL, json_string_value(assumption));
    }
    page_end_details(page);
}

static const char *shell_word(const char *text) {
    static const char SAFE[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=./,:@%";
    if (*text && text[strspn(text, SAFE)] == '\0') {
        return text;
    }
    Buffer word = {.allocator = document_scratch()};
    buffer_add(&word, "'");
    for (text = page_clean(text); *text; text++) {
        buffer_add_bytes(&word, *text == '\'' ? "'\\''" : text, *text == '\'' ? 4 : 1);
    }
    buffer_add(&word, "'");
    return buffer_string(&word);
}

static void add_argument(Buffer *line, const char *flag, const char *value) {
    enum { WIDTH = TERMINAL_COLUMNS - 2 * PAGE_INDENT - 2 }; // and " \" follows
    const char *argument = document_printf("%s%s", flag, shell_word(value));
    const char *last_end = memrchr(line->bytes, '\n', line->length);
    size_t used = line->length - (last_end ? (size_t)(last_end + 1 - line->bytes) : 0);
    buffer_printf(line, "%s%s", used + 1 + strlen(argument) > WIDTH ? " \\\n  " : " ", argument);
}

void section_next(Page *page, const char *heading, const char *command, json_t *settings) {
    const Invocation *invocation = page->invocation;
    const char *file = invocation->operands[0];
    Buffer line = {.allocator = document_scratch()};
    buffer_printf(&line, "steppool %s", command);
    add_argument(&line, "",
                 strcmp(file, "-") == 0 ? "FILE"
                                        : document_printf("%s%s", *file == '-' ? "./" : "", file));
    for (size_t i = 0; i < invocation->flag_count; i++) {
        if (strcmp(invocation->flags[i].flag->name, "set") == 0) {
            add_argument(&line, "--set ", invocation->flags[i].value);
        }
    }
    const char *path;
    json_t *value;
    json_object_foreach (settings, path, value) {
        add_argument(&line, "--set ", figure_setting(path, value));
    }
    page_heading(page, heading);
    page_code(page, "sh", buffer_string(&line));
}
