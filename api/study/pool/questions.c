#include "api/study/pool/questions.h"

#include <ctype.h>

#include "api/base/document.h"
#include "api/base/phrases.h"
#include "api/study/pool/report.h"

typedef struct {
    Question question;
    enum { INPUT_BLANK, INPUT_ANY_JSON, INPUT_JSON, INPUT_TRACE } input_kind;
    size_t blank_bytes;
    Plan plan;
    int rounds_begun;
    size_t first_part; // of the round
} PoolQuestion;

static void init_sweep(Question *question) {
    plan_init(&((PoolQuestion *)question)->plan, STUDY_SWEEP, question->allocator);
}

static void init_sizing(Question *question) {
    plan_init(&((PoolQuestion *)question)->plan, STUDY_SIZING, question->allocator);
}

static void classify_input(PoolQuestion *self) {
    static const char MARK[] = BYTE_ORDER_MARK;
    const Buffer *input = &self->question.input;
    size_t compared = input->length < strlen(MARK) ? input->length : strlen(MARK);
    if (self->blank_bytes < compared && memcmp(input->bytes, MARK, compared) == 0) {
        self->blank_bytes = compared;
    }
    while (self->blank_bytes < input->length &&
           isspace((unsigned char)input->bytes[self->blank_bytes])) {
        self->blank_bytes++;
    }
    if (self->blank_bytes < input->length) {
        self->input_kind = input->bytes[self->blank_bytes] == '{' ? INPUT_ANY_JSON : INPUT_TRACE;
    }
}

static void classify_json(PoolQuestion *self) {
    static const char *const KEYS[] = {"workload", "pool", "objective", NULL};
    const Question *question = &self->question;
    bool has_settings = false;
    for (size_t i = 0; i < question->parameters.count; i++) {
        has_settings |= strcmp(question->parameters.items[i].name, "series") != 0;
    }
    bool is_trace = trace_recognize_json(question->input.bytes + self->blank_bytes,
                                         question->input.length - self->blank_bytes, KEYS,
                                         has_settings, question->allocator);
    self->input_kind = is_trace ? INPUT_TRACE : INPUT_JSON;
}

static bool is_trace_so_far(PoolQuestion *self, bool is_whole) {
    if (self->input_kind == INPUT_BLANK) {
        classify_input(self);
    }
    if (self->input_kind == INPUT_ANY_JSON &&
        (is_whole || self->question.input.length >= self->blank_bytes + TRACE_HEAD_BYTES)) {
        classify_json(self);
    }
    return self->input_kind == INPUT_TRACE;
}

static bool is_trace(Question *question) {
    return is_trace_so_far((PoolQuestion *)question, false);
}

static bool read_trace_piece(Question *question, Problem *problem) {
    return plan_feed_trace(&((PoolQuestion *)question)->plan, question->parameters,
                           question->input.bytes, question->input.length, problem);
}

static bool read_trace_end(PoolQuestion *self, Problem *problem) {
    if (!read_trace_piece(&self->question, problem)) {
        return false;
    }
    buffer_free(&self->question.input);
    return plan_finish_trace(&self->plan, problem);
}

static bool read_json(PoolQuestion *self, Problem *problem) {
    Buffer *input = &self->question.input;
    if (self->input_kind == INPUT_BLANK) {
        return problem_invalid(problem, "workload", PHRASE_NO_WORKLOAD);
    }
    if (self->question.spelling == SPELLING_FLAG) {
        self->question.spelling = SPELLING_FIELD;
    }
    Document document = {.allocator = self->question.allocator};
    if (!document_parse(&document, input->bytes, input->length, problem)) {
        return false;
    }
    buffer_free(input);
    bool is_read = plan_from_json(&self->plan, document.root, self->question.parameters, problem);
    document_free(&document);
    return is_read;
}

static bool read_end(Question *question, Problem *problem) {
    PoolQuestion *self = (PoolQuestion *)question;
    if (!(is_trace_so_far(self, true) ? read_trace_end(self, problem) : read_json(self, problem))) {
        return false;
    }
    if (question->format == ANSWER_CSV && self->plan.study.bucket_count > 0) {
        return question_refuse_series_in_csv(problem);
    }
    return true;
}

static SimStatus plan_round(void *work, Round *round) {
    PoolQuestion *self = work;
    Study *study = &self->plan.study;
    if (self->rounds_begun == 0) {
        size_t seeds = study->kind == STUDY_SIZING
                           ? seeds_worth_trying(&study->workload, study->run_configs[0].scale)
                           : 0;
        // Another seed's searches begin near their answers, so they take about half as long.
        *round = (Round){study_part_count(study), .share = 1 / (1 + (double)seeds / 2)};
    } else if (self->rounds_begun == 1) {
        self->first_part = study_part_count(study);
        *round = (Round){study_add_seed_parts(study), .share = 1};
    }
    self->rounds_begun++;
    return SIM_FINISHED;
}

static void begin_part(void *part, void *work, size_t index, Allocator *allocator) {
    PoolQuestion *self = work;
    study_part_begin(part, &self->plan.study, self->first_part + index, allocator);
}

static SimStatus advance_part(void *part) {
    return study_part_advance(part);
}

static double part_progress(const void *part) {
    return study_part_progress(part);
}

static void end_part(void *part) {
    study_part_end(part);
}

static const WorkOps STUDY_WORK = {
    .part_bytes = sizeof(StudyPart),
    .plan_round = plan_round,
    .begin_part = begin_part,
    .advance_part = advance_part,
    .part_progress = part_progress,
    .end_part = end_part,
};

static bool explain_failure(const Question *question, SimStatus status, Problem *problem) {
    (void)question;
    return plan_explain_failure(status, problem);
}

static void write_answer(const Question *question, Buffer *out) {
    const Plan *plan = &((const PoolQuestion *)question)->plan;
    if (question->format == ANSWER_CSV) {
        report_csv(plan, out);
    } else {
        report_json(plan, question->spelling, out);
    }
}

static void destroy(Question *question) {
    plan_free(&((PoolQuestion *)question)->plan);
}

#define POOL_QUESTION                                                                              \
    .size = sizeof(PoolQuestion), .is_streamed = is_trace, .read_piece = read_trace_piece,         \
    .read_end = read_end, .work = &STUDY_WORK, .explain_failure = explain_failure,                 \
    .write_answer = write_answer, .destroy = destroy

const QuestionType QUESTION_SIMULATE = {POOL_QUESTION, .init = init_sweep, .has_csv = true,
                                        .takes_list = settings_is_axis};
const QuestionType QUESTION_SIZE = {POOL_QUESTION, .init = init_sizing};
