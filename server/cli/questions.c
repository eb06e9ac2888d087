// The commands that ask a question, and print its answer.
#include "api/study/scenario/questions/questions.h"

#include <stdlib.h>

#include "server/cli/dispatch.h"
#include "server/cli/inquiry.h"
#include "server/cli/terminal.h"

static const SubcommandFlag RUN_FLAGS[] = {
    {"set", "PATH=VALUE", "Change a setting first; repeatable", .is_repeatable = true},
    MAX_MEMORY_FLAG,
};
static const FlagGroup RUN_GROUP = FLAG_GROUP("Flags", RUN_FLAGS);

static int print_json(const Invocation *invocation) {
    Inquiry inquiry;
    bool is_done = inquiry_open(&inquiry, invocation);
    if (is_done && inquiry_ask(&inquiry, invocation->command->context, ANSWER_JSON)) {
        Buffer out = {.allocator = &inquiry.memory.allocator};
        question_write_answer(inquiry.question, &out);
        buffer_add(&out, "\n");
        is_done = terminal_print(&out);
        buffer_free(&out);
    } else if (is_done) {
        inquiry_complain(&inquiry);
        is_done = false;
    }
    inquiry_close(&inquiry);
    return is_done ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

const Subcommand SUBCOMMAND_RUN = {
    .name = "run",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .purpose = "Simulate a scenario",
    .description = "Simulates the scenario in FILE, which is YAML or JSON, and prints JSON.",
    .example = "steppool run shop.yaml --set resources.db.size=20",
    .groups = {&RUN_GROUP},
    .run = print_json,
    .context = &QUESTION_RUN,
};
