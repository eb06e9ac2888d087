// steppool draft: the scenario goes to standard output, and what to know of it to standard error.
#include <stdio.h>
#include <stdlib.h>

#include "api/study/draft/question.h"
#include "server/cli/dispatch.h"
#include "server/cli/flags.h"
#include "server/cli/inquiry.h"
#include "server/cli/terminal.h"

static const SubcommandFlag SERVICE[] = {
    {"threads", "N", .help = "The most threads that serve requests [guessed: 200]"},
    {"connections", "N", .help = "The size of the database's connection pool"},
    {"connectionShare", "SHARE",
     .help = "The share of its time, from 0 to 1 and queueing aside, for which a request holds a "
             "connection [guessed: 1]"},
    {"cores", "N", .help = "The cores that the service may use"},
    {"cpuShare", "SHARE", .help = "The share of its time that a request computes [guessed: 0.1]"},
    {"timeoutMillis", "MS", .help = "How long callers wait for each attempt [for ever]"},
    {"retries", "N", .help = "How often they try again [0]"},
};

static const SubcommandFlag OTHER[] = {
    {"format", "FORMAT", "yaml, or json, which is the HTTP reply [yaml]", .is_local = true},
    {"seed", "N", .help = "For spreading coarse times [1]"},
    MAX_MEMORY_FLAG,
};

static const FlagGroup SERVICE_FLAGS =
    FLAG_GROUP("The service while it was recorded; metrics show most of it", SERVICE);
static const FlagGroup OTHER_FLAGS = FLAG_GROUP("Other flags", OTHER);

static void add_paragraph(Buffer *notes, const char *heading, Message message) {
    Buffer spelled = {.allocator = notes->allocator};
    Buffer clean = {.allocator = notes->allocator};
    message_spell(message, SPELLING_FLAG, &spelled);
    terminal_add_clean(&clean, spelled.bytes, spelled.length);
    const char *text = buffer_string(&clean);
    buffer_add(notes, heading);
    terminal_add_wrapped(notes, text ? text : "", strlen(heading));
    buffer_free(&spelled);
    buffer_free(&clean);
}

// The file has the warnings too, but one who goes straight on to capacity would never see them.
static void print_notes(const Question *question) {
    Buffer notes = {.allocator = question->allocator};
    const char *summary = draft_answer_summary(question);
    const Warnings *warnings = draft_answer_warnings(question);
    add_paragraph(&notes, "", (Message){summary, .length = strlen(summary)});
    for (size_t i = 0; i < warnings->list.count; i++) {
        add_paragraph(&notes, "Warning: ", warnings_message(warnings, i));
    }
    const char *text = buffer_string(&notes);
    fputs(text ? text : "", stderr);
    buffer_free(&notes);
}

static bool print_draft(Question *question, bool is_json) {
    Buffer out = {.allocator = question->allocator};
    if (is_json) {
        question->spelling = SPELLING_QUERY;
        question_write_answer(question, &out);
        buffer_add(&out, "\n");
    } else {
        draft_answer_write_yaml(question, &out);
    }
    bool is_printed = terminal_print(&out);
    buffer_free(&out);
    if (is_printed && !is_json) {
        print_notes(question);
    }
    return is_printed;
}

static int run_draft(const Invocation *invocation) {
    static const char *const FORMATS[] = {"yaml", "json", NULL};
    const char *text = invocation_value(invocation, "format");
    Value format = {0};
    Problem problem;
    if (text && !field_read_text(text, &(Field){"format", FIELD_CHOICE, .choices = FORMATS},
                                 &format, &problem)) {
        terminal_complain("--%s", problem.detail);
        return EXIT_BAD_INPUT;
    }
    Inquiry inquiry;
    bool is_done = inquiry_open(&inquiry, invocation);
    if (is_done && inquiry_ask(&inquiry, &QUESTION_DRAFT, ANSWER_JSON)) {
        is_done = print_draft(inquiry.question, format.choice == 1);
    } else if (is_done) {
        inquiry_complain(&inquiry);
        is_done = false;
    }
    inquiry_close(&inquiry);
    return is_done ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

const Subcommand SUBCOMMAND_DRAFT = {
    .name = "draft",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = MAX_OPERANDS,
    .purpose = "Draft a scenario from a log, or from Spring Boot's metrics",
    .description = "Writes a scenario in YAML, with each guess marked by a comment. Give it two "
                   "scrapes of /actuator/prometheus from before and after a busy period, or only "
                   "one; or an access log or a load test's results. Several files are read as one. "
                   "Its summary and warnings go to standard error.",
    .example = "steppool draft before.txt after.txt > app.yaml\n"
               "steppool draft results.jtl --connections 10 --connection-share 0.6 > app.yaml",
    .groups = {&SERVICE_FLAGS, &TRACE_FLAGS, &OTHER_FLAGS},
    .run = run_draft,
};
