#include "server/cli/report/answer.h"

#include <stdlib.h>
#include <unistd.h>

#include "api/base/tree/output.h"
#include "server/cli/inquiry.h"
#include "server/cli/report/figures.h"
#include "server/cli/report/reports.h"
#include "server/cli/shorthands.h"
#include "server/cli/terminal.h"

typedef enum { OUTPUT_TEXT, OUTPUT_MARKDOWN, OUTPUT_CSV, OUTPUT_JSON } OutputFormat;

typedef struct {
    Inquiry inquiry;
    const Report *report;
    OutputFormat format;
    bool is_verbose;
    Buffer shorthand;
    Buffer json;
    Document reply;
    Buffer out;
    Verdict verdict;
    const char *summary; // in `reply`
} Answer;

static bool is_for_people(const Answer *answer) {
    return answer->format == OUTPUT_TEXT || answer->format == OUTPUT_MARKDOWN;
}

static bool read_flag(const Invocation *invocation, const Field *field, Value *value) {
    const char *text = invocation_value(invocation, field->name);
    Problem problem;
    *value = (Value){0};
    if (text && !field_read_text(text, field, value, &problem)) {
        return terminal_complain("--%s", problem.detail);
    }
    return true;
}

static bool read_format(Answer *answer, const Invocation *invocation) {
    static const char *const FORMATS[] = {"text", "markdown", "csv", "json", NULL};
    Value format;
    Value verbose;
    if (!read_flag(invocation, &(Field){"format", FIELD_CHOICE, .choices = FORMATS}, &format) ||
        !read_flag(invocation, &(Field){"verbose", .type = FIELD_BOOLEAN}, &verbose)) {
        return false;
    }
    answer->format = (OutputFormat)format.choice;
    answer->is_verbose = verbose.boolean;
    if (answer->format != OUTPUT_JSON && invocation_value(invocation, "series")) {
        return terminal_complain("--series needs --format json.");
    }
    return true;
}

static bool add_parameter(Inquiry *inquiry, const char *name, const char *value) {
    if (!value) {
        return terminal_complain("The flags do not fit in memory. Raise --max-memory.");
    }
    inquiry->parameters[inquiry->parameter_count++] = (Parameter){name, value};
    return true;
}

static bool add_own_parameters(Answer *answer) {
    Inquiry *inquiry = &answer->inquiry;
    const char *series = is_for_people(answer) ? answer->report->series : NULL;
    return shorthands_expand(inquiry->invocation, &answer->shorthand) &&
           ((answer->shorthand.length == 0 && !answer->shorthand.failed) ||
            add_parameter(inquiry, "set", buffer_string(&answer->shorthand))) &&
           (!series || add_parameter(inquiry, "series", series));
}

// See no-color.org.
static Page page_for(Answer *answer) {
    const char *no_colour = getenv("NO_COLOR");
    Page page = {&answer->out, answer->inquiry.invocation, .is_verbose = answer->is_verbose};
    if (answer->format == OUTPUT_MARKDOWN) {
        page.form = PAGE_MARKDOWN;
    } else if (terminal_is_interactive(STDOUT_FILENO)) {
        page.form = PAGE_TERMINAL;
        page.has_colour = !no_colour || !*no_colour;
    }
    return page;
}

// A miss stands if the real service can only do worse. A misread trace can err in either direction.
static Verdict with_doubts(Verdict verdict, json_t *reply) {
    size_t i;
    json_t *warning;
    json_array_foreach (member_at(reply, "warnings"), i, warning) {
        if (json_is_true(member_at(warning, "underminesAnswer")) &&
            (verdict != VERDICT_FAIL ||
             strcmp(string_at(warning, "code"), "DOUBTFUL_TRACE") == 0)) {
            return VERDICT_UNSURE;
        }
    }
    return verdict;
}

static bool write_from_reply(void *context) {
    Answer *answer = context;
    json_t *reply = answer->reply.root;
    answer->verdict = with_doubts(answer->report->judge(reply), reply);
    answer->summary = string_at(reply, "summary");
    if (is_for_people(answer)) {
        Page page = page_for(answer);
        page_verdict(&page, answer->verdict, answer->summary);
        answer->report->write(&page, reply);
    } else if (answer->format == OUTPUT_CSV && answer->report->csv_rows) {
        answer->reply.root = answer->report->csv_rows(reply);
    }
    return true;
}

// The exit status comes from the JSON, whatever is printed.
static bool write_answer(Answer *answer) {
    Question *question = answer->inquiry.question;
    Problem *problem = &answer->inquiry.problem;
    if (question->format == ANSWER_CSV) {
        question_write_answer(question, &answer->out);
    }
    question->format = ANSWER_JSON;
    question->spelling = is_for_people(answer) ? question->spelling : SPELLING_QUERY;
    Buffer *json = answer->format == OUTPUT_JSON ? &answer->out : &answer->json;
    question_write_answer(question, json);
    buffer_add(json, "\n");
    question->spelling = SPELLING_FLAG;
    if (json->failed) {
        return problem_out_of_memory(problem);
    }
    if (!document_parse(&answer->reply, json->bytes, json->length, problem) ||
        !document_build(&answer->reply, write_from_reply, answer, problem)) {
        return false;
    }
    if (answer->format == OUTPUT_CSV && answer->report->csv_rows) {
        tree_write_csv(&answer->out, &answer->reply, answer->reply.root);
    }
    return true;
}

// JSON and CSV may say meetsObjective, so a CI log would not show why the status is 1.
static bool print_answer(const Answer *answer) {
    bool is_printed = terminal_print(&answer->out);
    if (is_printed && answer->verdict == VERDICT_UNSURE && !is_for_people(answer)) {
        terminal_complain("UNSURE: %s", answer->summary);
    }
    return is_printed;
}

static bool ask_and_print(Answer *answer) {
    Inquiry *inquiry = &answer->inquiry;
    const QuestionType *type = answer->report->type;
    bool is_csv = answer->format == OUTPUT_CSV && type->has_csv;
    if (inquiry_ask(inquiry, type, is_csv ? ANSWER_CSV : ANSWER_JSON) && write_answer(answer)) {
        return print_answer(answer);
    }
    shorthands_correct(inquiry->invocation, &inquiry->problem);
    inquiry_complain(inquiry);
    return false;
}

int answer_run(const Invocation *invocation) {
    Answer answer = {.report = invocation->command->context};
    Allocator *allocator = &answer.inquiry.memory.allocator;
    answer.shorthand = answer.json = answer.out = (Buffer){.allocator = allocator};
    answer.reply.allocator = allocator;
    bool is_printed = read_format(&answer, invocation) &&
                      inquiry_open(&answer.inquiry, invocation) && add_own_parameters(&answer) &&
                      ask_and_print(&answer);
    inquiry_close(&answer.inquiry);
    document_free(&answer.reply);
    buffer_free(&answer.shorthand);
    buffer_free(&answer.json);
    buffer_free(&answer.out);
    if (!is_printed) {
        return EXIT_BAD_INPUT;
    }
    return answer.verdict == VERDICT_FAIL || answer.verdict == VERDICT_UNSURE ? EXIT_MISSED
                                                                              : EXIT_SUCCESS;
}
