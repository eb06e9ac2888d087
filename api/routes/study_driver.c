// Serves a question, from its first byte to its reply. The body is read, and the
// reply written, on the bulk queue while the request is held. The runner never touches the request:
// a stream returns it to the transport after each piece, and the transport may then close it.
#include <pthread.h>

#include "api/base/clock.h"
#include "api/base/json_writer.h"
#include "api/routes/accept.h"
#include "api/routes/routes.h"
#include "api/routes/service.h"
#include "api/routes/study_driver.h"
#include "api/study/question.h"
#include "api/trace/trace.h"

enum { MAX_SIMULATIONS = 32, PROGRESS_INTERVAL_MICROS = 100000 };

static const char MEDIA_CSV[] = "text/csv; charset=utf-8";

typedef enum { REPLY_JSON, REPLY_CSV, REPLY_STREAM } ReplyForm;

typedef struct {
    atomic_int references; // the request's, and the runner's while it works
    Service *service;
    ReplyForm form;
    Account memory;     // the runner's while it works, and otherwise with the request
    Question *question; // NULL once it is answered or refused
    Runner runner;

    pthread_mutex_t mutex; // guards the rest
    Request *waiting;      // held until there is something to send
    int64_t sent_at_micros;
    bool has_ended;
} Simulation;

static void close_question(Simulation *simulation) {
    question_close(simulation->question);
    simulation->question = NULL;
}

static void release(Simulation *simulation) {
    if (--simulation->references > 0) {
        return;
    }
    Service *service = simulation->service;
    close_question(simulation);
    pthread_mutex_destroy(&simulation->mutex);
    Account memory = simulation->memory;
    allocator_free(&memory.allocator, simulation, sizeof *simulation);
    service->simulations--;
}

static void continue_in_bulk(Request *request, void (*run)(Job *job)) {
    Scheduler *scheduler = request->service->scheduler;
    request->job.run = run;
    scheduler->schedule(scheduler, WORK_BULK, &request->job);
}

static Buffer *begin_event(Request *request, const char *name) {
    request->reply.content_type = MEDIA_EVENT_STREAM;
    buffer_printf(&request->reply.body, "event: %s\ndata: ", name);
    return &request->reply.body;
}

static void send_progress(Request *request, double fraction) {
    Buffer *out = begin_event(request, "progress");
    json_begin_object(out, NULL);
    json_write_real(out, "fraction", floor(fraction * 1e4) / 1e4);
    json_end_object(out);
    buffer_add(out, "\n\n");
    request->reply.continues = true;
    request_answer(request);
}

// The status has been sent already, so a problem travels as the last event.
static void end_stream(Request *request, const Question *question) {
    Buffer *out = &request->reply.body;
    if (!request->problem.code) {
        question_write_answer(question, begin_event(request, "result"));
        buffer_add(out, "\n\n");
    }
    if (out->failed) {
        problem_out_of_memory(&request->problem);
    }
    if (request->problem.code) {
        buffer_free(out);
        request->memory.spending = SPEND_REGARDLESS;
        problem_render(&request->problem, begin_event(request, "error"));
        buffer_add(out, "\n\n");
        request->problem.code = PROBLEM_NONE;
    }
}

static bool check_runner(const Simulation *simulation, Problem *problem) {
    SimStatus status = runner_status(&simulation->runner);
    if (status == SIM_UNFINISHED) {
        return problem_set(problem, PROBLEM_BUSY, NULL,
                           "The simulation was given up, because its connection was closing.");
    }
    if (status != SIM_FINISHED) {
        return question_explain_failure(simulation->question, status, problem);
    }
    return true;
}

static void send_result(Job *job) {
    Request *request = CONTAINER_OF(job, Request, job);
    Simulation *simulation = request->state;
    bool has_answer = check_runner(simulation, &request->problem);
    if (simulation->form == REPLY_STREAM) {
        end_stream(request, simulation->question);
    } else if (has_answer) {
        request->reply.content_type = simulation->form == REPLY_CSV ? MEDIA_CSV : MEDIA_JSON;
        question_write_answer(simulation->question, &request->reply.body);
    }
    close_question(simulation);
    request_answer(request);
}

static void on_progress(Runner *runner) {
    Simulation *simulation = CONTAINER_OF(runner, Simulation, runner);
    if (simulation->form != REPLY_STREAM) {
        return;
    }
    int64_t now = monotonic_micros();
    Request *request = NULL;
    pthread_mutex_lock(&simulation->mutex);
    if (now - simulation->sent_at_micros >= PROGRESS_INTERVAL_MICROS) {
        request = simulation->waiting;
        simulation->waiting = NULL;
    }
    pthread_mutex_unlock(&simulation->mutex);
    if (request) {
        send_progress(request, runner_progress(runner));
    }
}

static void on_end(Runner *runner) {
    Simulation *simulation = CONTAINER_OF(runner, Simulation, runner);
    pthread_mutex_lock(&simulation->mutex);
    simulation->has_ended = true;
    Request *request = simulation->waiting;
    simulation->waiting = NULL;
    pthread_mutex_unlock(&simulation->mutex);
    release(simulation);
    if (request) {
        continue_in_bulk(request, send_result);
    }
}

static void await_runner(Request *request) {
    Simulation *simulation = request->state;
    pthread_mutex_lock(&simulation->mutex);
    bool has_ended = simulation->has_ended;
    simulation->waiting = has_ended ? NULL : request;
    simulation->sent_at_micros = monotonic_micros();
    pthread_mutex_unlock(&simulation->mutex);
    if (has_ended) {
        continue_in_bulk(request, send_result);
    }
}

static bool start_runner(Simulation *simulation, Problem *problem) {
    simulation->references++;
    if (runner_start(&simulation->runner)) {
        return true;
    }
    simulation->references--;
    simulation->has_ended = true;
    return check_runner(simulation, problem);
}

static void begin(Job *job) {
    Request *request = CONTAINER_OF(job, Request, job);
    Simulation *simulation = request->state;
    if (!question_read_end(simulation->question, &request->problem) ||
        !start_runner(simulation, &request->problem)) {
        close_question(simulation);
        request_answer(request);
    } else if (simulation->form == REPLY_STREAM) {
        send_progress(request, 0);
    } else {
        await_runner(request);
    }
}

static void read_piece(Job *job) {
    Request *request = CONTAINER_OF(job, Request, job);
    Simulation *simulation = request->state;
    if (!question_read_piece(simulation->question, &request->problem)) {
        close_question(simulation);
    }
    request->ready(request);
}

static bool receive(Request *request, const char *bytes, size_t length) {
    Simulation *simulation = request->state;
    if (!question_add_input(simulation->question, bytes, length, &request->problem)) {
        close_question(simulation);
        return true;
    }
    if (!question_has_piece(simulation->question)) {
        return true;
    }
    continue_in_bulk(request, read_piece);
    return false;
}

static void dispatch(Request *request) {
    if (request->streaming) {
        await_runner(request);
    } else {
        continue_in_bulk(request, begin);
    }
}

static void interrupt(Request *request) {
    Simulation *simulation = request->state;
    if (simulation && request->interruption == INTERRUPT_GONE) {
        runner_cancel(&simulation->runner);
    }
}

static void close_request(Request *request) {
    Simulation *simulation = request->state;
    if (simulation) {
        runner_cancel(&simulation->runner);
        release(simulation);
    }
}

static ReplyForm form_for(const Request *request) {
    static const char CSV[] = "text/csv";
    const char *accept = request->head.accept;
    bool wants_csv = request->route->question->has_csv && request_prefers(request, CSV);
    double csv_weight = wants_csv ? accept_look_up(accept, CSV).weight : 0;
    if (request_prefers(request, MEDIA_EVENT_STREAM) &&
        accept_look_up(accept, MEDIA_EVENT_STREAM).weight >= csv_weight) {
        return REPLY_STREAM;
    }
    return wants_csv ? REPLY_CSV : REPLY_JSON;
}

static bool open_question(Simulation *simulation, Request *request) {
    const QuestionType *type = request->route->question;
    Allocator *allocator = &simulation->memory.allocator;
    Parameters parameters = {request->parameters, request->parameter_count};
    AnswerFormat format = simulation->form == REPLY_CSV ? ANSWER_CSV : ANSWER_JSON;
    simulation->question = question_open(type, parameters, format, allocator);
    if (!simulation->question) {
        return problem_out_of_memory(&request->problem);
    }
    simulation->runner = (Runner){
        .scheduler = request->service->scheduler,
        .budget = &request->service->budget,
        .ops = type->work,
        .work = simulation->question,
        .allocator = allocator,
        .on_progress = on_progress,
        .on_end = on_end,
    };
    return true;
}

static bool open_request(Request *request) {
    Service *service = request->service;
    if (++service->simulations > MAX_SIMULATIONS) {
        service->simulations--;
        return problem_set(
            &request->problem, PROBLEM_BUSY, NULL,
            "%d simulations are under way, which is the most at once. Retry in a moment.",
            MAX_SIMULATIONS);
    }
    Account memory = account_open(&service->budget, SPEND_ON_GROWTH, SIZE_MAX);
    Simulation *simulation = allocator_alloc(&memory.allocator, sizeof *simulation);
    if (!simulation) {
        service->simulations--;
        return problem_out_of_memory(&request->problem);
    }
    simulation->references = 1;
    simulation->service = service;
    simulation->form = form_for(request);
    simulation->memory = memory;
    pthread_mutex_init(&simulation->mutex, NULL);
    request->state = simulation;
    request->may_take_long = true;
    return open_question(simulation, request);
}

static const Driver SIMULATING = {
    .max_body_bytes = MAX_TRACE_BYTES,
    .receive = receive,
    .dispatch = dispatch,
    .interrupt = interrupt,
    .close = close_request,
};

const Endpoint QUESTION = {.driver = &SIMULATING, .reads_own_query = true, .open = open_request};
