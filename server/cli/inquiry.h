// Puts one question to the same code that the routes use, with no server: it reads the files, does
// the work on every core with a progress bar, and reports what goes wrong.
#ifndef STEPPOOL_SERVER_CLI_INQUIRY_H
#define STEPPOOL_SERVER_CLI_INQUIRY_H

#include "api/study/question.h"
#include "server/cli/subcommand.h"
#include "server/heap.h"

// For a command's table of flags.
#define MAX_MEMORY_FLAG                                                                            \
    { "maxMemory", "SIZE", "Refuse work that needs more memory than this [2G]", .is_local = true }

// Must not move.
typedef struct {
    const Invocation *invocation;
    Parameter parameters[MAX_QUERY_PARAMETERS]; // at first, the flags that are not local
    size_t parameter_count;
    Heap heap;
    Budget budget;
    Account memory; // for the question, and for the caller's buffers
    Question *question;
    Problem problem;
    int64_t lines_before[MAX_OPERANDS + 1]; // of each file that was opened, and of the next
    size_t opened_count;
    bool is_packed; // the input is gzip, whose lines are not counted
} Inquiry;

// Returns false after saying why. Call inquiry_close either way.
bool inquiry_open(Inquiry *inquiry, const Invocation *invocation);

// The input is the operands' files, end to end, where "-" is standard input. After true, the
// question is ready for question_write_answer. After false, call inquiry_complain.
bool inquiry_ask(Inquiry *inquiry, const QuestionType *type, AnswerFormat format);

// Says what the problem is, with the file and the line, and with options spelled as flags.
void inquiry_complain(const Inquiry *inquiry);

void inquiry_close(Inquiry *inquiry);

#endif
