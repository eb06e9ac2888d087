#include "server/cli/inquiry.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/base/document.h"
#include "server/cli/options.h"
#include "server/cli/progress.h"
#include "server/cli/terminal.h"
#include "server/work_queues.h"

enum { READ_BYTES = 64 << 10, GZIP_FIRST_BYTE = 0x1f };

typedef struct {
    Runner runner;
    Progress *progress;
    pthread_mutex_t mutex; // guards `progress` and `has_ended`
    pthread_cond_t ended;
    bool has_ended;
} LocalRunner;

bool inquiry_open(Inquiry *inquiry, const Invocation *invocation) {
    *inquiry = (Inquiry){.invocation = invocation};
    const char *limit = invocation_value(invocation, "maxMemory");
    int64_t limit_bytes;
    if (!options_read_max_memory(limit, &limit_bytes)) {
        return terminal_complain("--max-memory must be a size of at least 1M, such as 512M or 2G; "
                                 "got \"%s\".",
                                 limit);
    }
    document_init_library();
    heap_init(&inquiry->heap, &inquiry->budget);
    inquiry->budget = (Budget){.limit = (size_t)limit_bytes, .source = &inquiry->heap.allocator};
    inquiry->memory = account_open(&inquiry->budget, SPEND_ON_GROWTH, SIZE_MAX);
    for (size_t i = 0; i < invocation->flag_count; i++) {
        const GivenFlag *given = &invocation->flags[i];
        if (!given->flag->is_local) {
            inquiry->parameters[inquiry->parameter_count++] =
                (Parameter){given->flag->name, given->value};
        }
    }
    return true;
}

static bool is_standard_input(const char *path) {
    return strcmp(path, "-") == 0;
}

static const char *file_name(const char *path) {
    return is_standard_input(path) ? "standard input" : path;
}

// With one file, inquiry_complain names it.
static bool refuse_file(Inquiry *inquiry, const char *path) {
    bool is_alone = inquiry->invocation->operand_count == 1;
    return problem_set(&inquiry->problem, PROBLEM_NOT_FOUND, NULL, "Cannot read %s: %s.",
                       is_alone ? "it" : file_name(path), strerror(errno));
}

static bool add_input(Inquiry *inquiry, const char *bytes, size_t length) {
    Question *question = inquiry->question;
    return question_add_input(question, bytes, length, &inquiry->problem) &&
           (!question_has_piece(question) || question_read_piece(question, &inquiry->problem));
}

static int64_t count_lines(const char *bytes, size_t length) {
    int64_t count = 0;
    for (const char *at = bytes; (at = memchr(at, '\n', length - (size_t)(at - bytes))); at++) {
        count++;
    }
    return count;
}

// A line end keeps the last line of a file apart from the first line of the next. Gzip files join
// as they are.
static bool end_file(Inquiry *inquiry, const char *path, double size, char last) {
    size_t file_count = inquiry->invocation->operand_count;
    if (size == 0 && file_count > 1) {
        return problem_set(&inquiry->problem, PROBLEM_NOT_FOUND, NULL,
                           "%s: The file is empty. If curl -s wrote it, use -sSf to see why.",
                           file_name(path));
    }
    if (inquiry->opened_count == file_count || last == '\n' || inquiry->is_packed) {
        return true;
    }
    inquiry->lines_before[inquiry->opened_count]++;
    return add_input(inquiry, "\n", 1);
}

static bool read_stream(Inquiry *inquiry, const char *path, int fd, Progress *progress) {
    struct stat status;
    double size = fstat(fd, &status) == 0 ? (double)status.st_size : 0;
    int64_t *lines = &inquiry->lines_before[++inquiry->opened_count];
    *lines = lines[-1];
    char bytes[READ_BYTES];
    char last = '\n';
    double done = 0;
    for (ssize_t length; (length = read(fd, bytes, sizeof bytes)) != 0;) {
        if (length < 0) {
            return refuse_file(inquiry, path);
        }
        bool is_packed = done == 0 ? bytes[0] == GZIP_FIRST_BYTE : inquiry->is_packed;
        if (inquiry->opened_count > 1 && is_packed != inquiry->is_packed) {
            return problem_set(&inquiry->problem, PROBLEM_INVALID, NULL,
                               "Only some of the files are gzip. Join them with zcat -f.");
        }
        inquiry->is_packed = is_packed;
        *lines += inquiry->invocation->operand_count > 1 ? count_lines(bytes, (size_t)length) : 0;
        if (!add_input(inquiry, bytes, (size_t)length)) {
            return false;
        }
        last = bytes[length - 1];
        done += (double)length;
        if (size > 0) {
            progress_show(progress, "Reading", done / size);
        }
    }
    return end_file(inquiry, path, done, last);
}

static bool read_files(Inquiry *inquiry, Progress *progress) {
    const Invocation *invocation = inquiry->invocation;
    bool is_read = true;
    for (size_t i = 0; is_read && i < invocation->operand_count; i++) {
        const char *path = invocation->operands[i];
        int fd = is_standard_input(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
        if (fd < 0) {
            return refuse_file(inquiry, path);
        }
        is_read = read_stream(inquiry, path, fd, progress);
        close(fd);
    }
    return is_read && question_read_end(inquiry->question, &inquiry->problem);
}

static void on_progress(Runner *runner) {
    LocalRunner *local = CONTAINER_OF(runner, LocalRunner, runner);
    pthread_mutex_lock(&local->mutex);
    progress_show(local->progress, "Simulating", runner_progress(runner));
    pthread_mutex_unlock(&local->mutex);
}

static void on_end(Runner *runner) {
    LocalRunner *local = CONTAINER_OF(runner, LocalRunner, runner);
    pthread_mutex_lock(&local->mutex);
    local->has_ended = true;
    pthread_cond_signal(&local->ended);
    pthread_mutex_unlock(&local->mutex);
}

static SimStatus run_to_end(LocalRunner *local) {
    if (runner_start(&local->runner)) {
        pthread_mutex_lock(&local->mutex);
        while (!local->has_ended) {
            pthread_cond_wait(&local->ended, &local->mutex);
        }
        pthread_mutex_unlock(&local->mutex);
    }
    return runner_status(&local->runner);
}

static bool do_work(Inquiry *inquiry, Progress *progress) {
    WorkQueues queues;
    LocalRunner local = {
        .runner = {.scheduler = &queues.scheduler,
                   .budget = &inquiry->budget,
                   .ops = inquiry->question->type->work,
                   .work = inquiry->question,
                   .allocator = &inquiry->memory.allocator,
                   .on_progress = on_progress,
                   .on_end = on_end,
                   .never_yields = true},
        .progress = progress,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .ended = PTHREAD_COND_INITIALIZER,
    };
    bool has_threads = work_queues_start_simulations(&queues);
    SimStatus status = has_threads ? run_to_end(&local) : SIM_UNFINISHED;
    work_queues_stop(&queues);
    if (!has_threads) {
        return problem_set(&inquiry->problem, PROBLEM_BUSY, NULL,
                           "The system has no threads to spare.");
    }
    if (status != SIM_FINISHED) {
        return question_explain_failure(inquiry->question, status, &inquiry->problem);
    }
    return true;
}

bool inquiry_ask(Inquiry *inquiry, const QuestionType *type, AnswerFormat format) {
    Parameters parameters = {inquiry->parameters, inquiry->parameter_count};
    inquiry->question = question_open(type, parameters, format, &inquiry->memory.allocator);
    if (!inquiry->question) {
        return problem_out_of_memory(&inquiry->problem);
    }
    inquiry->question->spelling = SPELLING_FLAG;
    Progress progress = progress_begin();
    bool is_answered = read_files(inquiry, &progress) && do_work(inquiry, &progress);
    progress_end(&progress);
    return is_answered;
}

// Adds where the problem is, and returns the rest of its text, which need not name the line again.
static const char *add_place(Buffer *line, const Inquiry *inquiry, const char *text) {
    const Invocation *invocation = inquiry->invocation;
    const Problem *problem = &inquiry->problem;
    if (problem->line > 0 && (invocation->operand_count == 1 || !inquiry->is_packed)) {
        size_t file = 0;
        while (file + 1 < inquiry->opened_count &&
               inquiry->lines_before[file + 1] < problem->line) {
            file++;
        }
        buffer_printf(line, "%s:%d: ", file_name(invocation->operands[file]),
                      (int)(problem->line - inquiry->lines_before[file]));
        char said[sizeof "At line -2147483648, "];
        size_t length = (size_t)snprintf(said, sizeof said, "At line %d, ", problem->line);
        return strncmp(text, said, length) == 0 ? text + length : text;
    }
    if (invocation->operand_count == 1) {
        buffer_printf(line, "%s: ", file_name(invocation->operands[0]));
    } else if (problem->code == PROBLEM_INVALID) {
        for (size_t i = 0; i < invocation->operand_count; i++) {
            buffer_printf(line, "%s, ", file_name(invocation->operands[i]));
        }
        buffer_add(line, "read as one: ");
    }
    return text;
}

void inquiry_complain(const Inquiry *inquiry) {
    const Problem *problem = &inquiry->problem;
    Allocator system = allocator_system();
    Buffer spelled = {.allocator = &system};
    Buffer place = {.allocator = &system};
    message_spell(problem_message(problem),
                  inquiry->question ? inquiry->question->spelling : SPELLING_FLAG, &spelled);
    const char *text = buffer_string(&spelled);
    text = add_place(&place, inquiry, text ? text : problem->detail);
    const char *prefix = buffer_string(&place);
    terminal_complain("%s%s", prefix ? prefix : "", text);
    buffer_free(&spelled);
    buffer_free(&place);
}

void inquiry_close(Inquiry *inquiry) {
    question_close(inquiry->question);
    inquiry->question = NULL;
}
