// An input is a line of options, as in a query, and then scrapes or a trace. Whatever is not
// refused must be a scenario that a question takes.
#include <stdio.h>
#include <stdlib.h>

#include "api/base/tree/path.h"
#include "api/study/draft/question.h"
#include "api/study/draft/scrape/reader.h"
#include "api/study/scenario/questions/questions.h"
#include "tests/support/failing_allocator.h"

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *claim) {
    if (!holds) {
        fprintf(stderr, "This does not hold: %s\n", claim);
        abort();
    }
}

static size_t split_query(char *query, Parameter *parameters) {
    size_t count = 0;
    for (char *pair; count < MAX_QUERY_PARAMETERS && (pair = strsep(&query, "&")) && *pair;) {
        const char *name = strsep(&pair, "=");
        parameters[count++] = (Parameter){name, pair ? pair : ""};
    }
    return count;
}

// Returns NULL with the problem set.
static Question *ask(const QuestionType *type, Parameters parameters, Slice input,
                     Allocator *allocator, Problem *problem) {
    Question *question = question_open(type, parameters, ANSWER_JSON, allocator);
    if (question_add_input(question, input.text, input.length, problem) &&
        question_read_end(question, problem)) {
        return question;
    }
    question_close(question);
    return NULL;
}

static void check_answer(const Question *draft, Allocator *allocator) {
    Buffer answer = {.allocator = allocator};
    Document reply = {.allocator = allocator};
    Problem problem = {0};
    question_write_answer(draft, &answer);
    REQUIRE(document_parse(&reply, answer.bytes, answer.length, &problem));
    json_t *guesses = json_object_get(reply.root, "guesses");
    for (size_t i = 0; i < json_array_size(guesses); i++) {
        const char *path = json_string_value(json_object_get(json_array_get(guesses, i), "path"));
        REQUIRE(path_get(json_object_get(reply.root, "scenario"), path) != NULL);
    }
    const char *yaml = json_string_value(json_object_get(reply.root, "yaml"));
    Question *capacity =
        ask(&QUESTION_CAPACITY, (Parameters){0}, slice_of(yaml), allocator, &problem);
    if (!capacity) {
        fprintf(stderr, "%s\n%s\n", yaml, problem.detail);
    }
    REQUIRE(capacity != NULL);
    question_close(capacity);
    document_free(&reply);
    buffer_free(&answer);
}

// What a reader has made of the input, in a form that can be compared.
static void read_in_pieces(Slice input, size_t piece_bytes, Buffer *result) {
    ScrapeReader reader = {result->allocator, .lines.held.allocator = result->allocator};
    Problem problem = {0};
    bool is_read = true;
    while (is_read && input.length > 0) {
        Slice piece = {input.text, input.length < piece_bytes ? input.length : piece_bytes};
        is_read = scrape_feed(&reader, piece, &problem);
        input = slice_after(input, piece.length);
    }
    is_read = is_read && scrape_finish(&reader, &problem);
    buffer_printf(result, "%d %s", is_read, problem.detail);
    for (size_t i = 0; i < reader.series.count; i++) {
        const Series *series = &reader.series.items[i];
        buffer_printf(result, " %d %u %a %a", (int)series->metric, series->group, series->values[0],
                      series->values[1]);
    }
    scrape_free(&reader);
}

static void check_pieces(Slice input, Allocator *allocator) {
    Buffer whole = {.allocator = allocator};
    Buffer cut = {.allocator = allocator};
    read_in_pieces(input, SIZE_MAX, &whole);
    read_in_pieces(input, 1 + input.length % 23, &cut);
    REQUIRE(strcmp(buffer_string(&whole), buffer_string(&cut)) == 0);
    buffer_free(&whole);
    buffer_free(&cut);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = (const char *)data;
    const char *end = memchr(bytes, '\n', size);
    if (!end) {
        return -1;
    }
    document_init_library();
    char *query = strndup(bytes, (size_t)(end - bytes));
    Parameter parameters[MAX_QUERY_PARAMETERS];
    Slice input = {end + 1, size - (size_t)(end + 1 - bytes)};
    FailingAllocator memory;
    failing_allocator_init(&memory);
    Problem problem = {0};
    Question *draft = ask(&QUESTION_DRAFT, (Parameters){parameters, split_query(query, parameters)},
                          input, &memory.allocator, &problem);
    if (draft) {
        check_answer(draft, &memory.allocator);
    } else {
        REQUIRE((problem.code == PROBLEM_INVALID || problem.code == PROBLEM_TOO_LARGE) &&
                *problem.detail);
    }
    question_close(draft);
    check_pieces(input, &memory.allocator);
    REQUIRE(memory.bytes == 0);
    free(query);
    return 0;
}
