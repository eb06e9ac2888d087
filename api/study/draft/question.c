// The draft is written as YAML, and the reply's scenario is read back from that text. So the two
// cannot differ.
#include "api/study/draft/question.h"

#include "api/base/json_writer.h"
#include "api/base/phrases.h"
#include "api/base/tree/output.h"
#include "api/base/tree/yaml.h"
#include "api/study/draft/comments.h"
#include "api/study/draft/scrape/from_scrape.h"
#include "api/study/draft/trace/from_trace.h"
#include "api/study/draft/writer.h"
#include "api/study/scenario/output/text.h"

typedef struct {
    Question question;
    Draft draft;
    bool is_scrape;
    ScrapeReader scrape;
    TraceReader *trace;
    Buffer summary;
    Buffer yaml; // without its heading, whose warnings the caller spells
    Guesses guesses;
    Document document;
    json_t *scenario;
} DraftQuestion;

static void init(Question *question) {
    DraftQuestion *self = (DraftQuestion *)question;
    Allocator *allocator = question->allocator;
    self->draft.allocator = allocator;
    self->draft.basis.allocator = allocator;
    self->draft.warnings = warnings_empty(allocator);
    self->scrape.allocator = allocator;
    self->scrape.lines.held.allocator = allocator;
    self->summary.allocator = allocator;
    self->yaml.allocator = allocator;
    self->document.allocator = allocator;
}

static bool is_streamed(Question *question) {
    (void)question;
    return true;
}

static bool open_reader(DraftQuestion *self, Slice first_piece, Problem *problem) {
    DraftOptions *options = &self->draft.options;
    if (!draft_options_read(options, self->question.parameters, problem)) {
        return false;
    }
    self->is_scrape = scrape_begins(first_piece);
    if (self->is_scrape && options->of_trace_count > 0) {
        return problem_invalid_option(
            problem, options->of_trace[0].name,
            "says how to read a trace, and these are metrics. Leave it out.");
    }
    if (!self->is_scrape) {
        uint64_t seed = options->seed.given ? (uint64_t)(int64_t)options->seed.number : 1;
        self->trace = trace_open(options->of_trace, options->of_trace_count, seed,
                                 self->question.allocator, problem);
    }
    return self->is_scrape || self->trace;
}

static bool read_piece(Question *question, Problem *problem) {
    DraftQuestion *self = (DraftQuestion *)question;
    Slice piece = {question->input.bytes, question->input.length};
    if (!self->is_scrape && !self->trace && !open_reader(self, piece, problem)) {
        return false;
    }
    return self->is_scrape ? scrape_feed(&self->scrape, piece, problem)
                           : trace_feed(self->trace, piece.text, piece.length, problem);
}

static void add_limit(Buffer *text, const Draft *draft) {
    double mean_micros = draft_mean_micros(draft);
    const DraftStation *station = draft_bottleneck(draft, mean_micros);
    double size = station ? station->size.value : draft->threads.value;
    const char *unit = !station ? "thread" : station == &draft->cpu ? "core" : "connection";
    buffer_printf(text, " As drafted, its %s %s%s would be full at about %s requests a second.",
                  text_number(size).text, unit, size == 1 ? "" : "s",
                  text_number(times_round(draft_highest_rate(draft, mean_micros))).text);
}

// Writes all that have the code of the one at `index` as one entry, when that is their first.
static void write_warning(const Warnings *warnings, size_t index, Spelling spelling, Buffer *out) {
    const char *code = warnings->list.items[index].code;
    for (size_t i = 0; i < index; i++) {
        if (strcmp(warnings->list.items[i].code, code) == 0) {
            return;
        }
    }
    Buffer text = {.allocator = out->allocator};
    for (size_t i = index; i < warnings->list.count; i++) {
        if (strcmp(warnings->list.items[i].code, code) == 0) {
            message_spell(warnings_message(warnings, i), spelling, &text);
            buffer_add(&text, " ");
        }
    }
    const char *detail = buffer_string(&text);
    comment_write_as_value(out, 2, code, detail ? detail : "");
    out->failed |= text.failed;
    buffer_free(&text);
}

static void write_yaml(const DraftQuestion *self, Spelling spelling, Buffer *out) {
    const Warnings *warnings = &self->draft.warnings;
    comment_write(out, 0, "", self->draft.basis.bytes);
    comment_write(out, 0, "", "Each figure was measured, unless a comment says otherwise.");
    if (warnings->list.count > 0) {
        buffer_add(out, "warnings:");
        comment_end_line(out, "Every answer repeats these. Delete each once it is settled.");
    }
    for (size_t i = 0; i < warnings->list.count; i++) {
        write_warning(warnings, i, spelling, out);
    }
    buffer_add(out, "\n");
    buffer_add(out, self->yaml.bytes);
}

static bool read_back(DraftQuestion *self, Problem *problem) {
    Buffer yaml = {.allocator = self->question.allocator};
    write_yaml(self, SPELLING_QUERY, &yaml);
    if (yaml.failed) {
        problem_out_of_memory(problem);
    } else {
        self->scenario = yaml_read(&self->document, yaml.bytes, yaml.length, NULL, problem);
    }
    buffer_free(&yaml);
    return self->scenario != NULL;
}

static bool write_draft(DraftQuestion *self, Problem *problem) {
    Draft *draft = &self->draft;
    draft_warn_of_unknown_limits(draft);
    const char *basis = buffer_string(&draft->basis);
    if (!basis || draft->warnings.details.failed) {
        return problem_out_of_memory(problem);
    }
    draft_write_yaml(draft, &self->yaml, &self->guesses);

    buffer_add(&self->summary, basis);
    add_limit(&self->summary, draft);
    size_t warning_count = draft->warnings.list.count;
    buffer_printf(&self->summary, " %s its %zu guesses before you rely on it.",
                  warning_count == 0   ? "Check"
                  : warning_count == 1 ? "Read the warning, and check"
                                       : "Read the warnings, and check",
                  self->guesses.count);
    if (!buffer_string(&self->yaml) || !buffer_string(&self->summary)) {
        return problem_out_of_memory(problem);
    }
    return read_back(self, problem);
}

static bool read_end(Question *question, Problem *problem) {
    DraftQuestion *self = (DraftQuestion *)question;
    if (question->input_bytes == 0) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           PHRASE_THE_INPUT " is empty. A draft needs a trace, or the text of "
                                            "Spring Boot's /actuator/prometheus." PHRASE_SEND_FILE);
    }
    if (!read_piece(question, problem)) {
        return false;
    }
    buffer_free(&question->input);
    bool is_filled = self->is_scrape ? draft_from_scrape(&self->draft, &self->scrape, problem)
                                     : draft_from_trace(&self->draft, self->trace, problem);
    trace_close(self->trace);
    self->trace = NULL;
    return is_filled && write_draft(self, problem);
}

static bool explain_failure(const Question *question, SimStatus status, Problem *problem) {
    (void)question;
    (void)status;
    return problem_out_of_memory(problem);
}

const char *draft_answer_summary(const Question *question) {
    return ((const DraftQuestion *)question)->summary.bytes;
}

const Warnings *draft_answer_warnings(const Question *question) {
    return &((const DraftQuestion *)question)->draft.warnings;
}

void draft_answer_write_yaml(const Question *question, Buffer *out) {
    write_yaml((const DraftQuestion *)question, question->spelling, out);
}

static void write_answer(const Question *question, Buffer *out) {
    const DraftQuestion *self = (const DraftQuestion *)question;
    json_begin_object(out, NULL);
    json_write_string(out, "summary", self->summary.bytes);
    tree_write_json(out, "scenario", self->scenario);
    json_begin_array(out, "guesses");
    for (size_t i = 0; i < self->guesses.count; i++) {
        json_begin_object(out, NULL);
        json_write_string(out, "path", self->guesses.items[i].path);
        json_write_string(out, "why", self->guesses.items[i].why);
        json_end_object(out);
    }
    json_end_array(out);
    warnings_write_json(&self->draft.warnings, out);
    Buffer yaml = {.allocator = out->allocator};
    draft_answer_write_yaml(question, &yaml);
    json_write_and_free(out, "yaml", &yaml);
    json_end_object(out);
}

static void destroy(Question *question) {
    DraftQuestion *self = (DraftQuestion *)question;
    trace_close(self->trace);
    scrape_free(&self->scrape);
    buffer_free(&self->draft.basis);
    warnings_free(&self->draft.warnings);
    buffer_free(&self->summary);
    buffer_free(&self->yaml);
    document_free(&self->document);
}

const QuestionType QUESTION_DRAFT = {
    .size = sizeof(DraftQuestion),
    .init = init,
    .is_streamed = is_streamed,
    .read_piece = read_piece,
    .read_end = read_end,
    .explain_failure = explain_failure,
    .write_answer = write_answer,
    .destroy = destroy,
};
