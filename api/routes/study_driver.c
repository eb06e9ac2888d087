// Serves a simulation or a sizing, from its first byte to its reply. The body is read, and the
// reply written, on the bulk queue while the request is held. The runner never touches the request:
// a stream returns it to the transport after each piece, and the transport may then close it.
#include <pthread.h>

#include "api/base/clock.h"
#include "api/base/json_writer.h"
#include "api/routes/intake.h"
#include "api/routes/service.h"
#include "api/routes/study_endpoints.h"
#include "api/study/report.h"
#include "api/study/runner.h"

enum { MAX_SIMULATIONS = 32, PROGRESS_INTERVAL_MICROS = 100000 };

static const char MEDIA_CSV[] = "text/csv; charset=utf-8";

typedef enum { REPLY_JSON, REPLY_CSV, REPLY_STREAM } ReplyForm;

typedef struct {
    atomic_int references; // the request's, and the runner's while it works
    Service *service;
    ReplyForm form;
    Account memory; // the runner's while it works, and otherwise with the request
    Intake intake;
    Plan plan;
    Runner runner;

    pthread_mutex_t mutex; // guards the rest
    Request *waiting;      // held until there is something to send
    int64_t sent_at_micros;
    bool has_ended;
} Simulation;

static void release(Simulation *simulation) {
    if (--simulation->references > 0) {
        return;
    }
    Service *service = simulation->service;
    plan_free(&simulation->plan);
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
static void end_stream(Request *request, const Plan *plan) {
    Buffer *out = &request->reply.body;
    if (!request->problem.code) {
        report_json(plan, begin_event(request, "result"));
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

static void send_result(Job *job) {
    Request *request = CONTAINER_OF(job, Request, job);
    Simulation *simulation = request->state;
    SimStatus status = runner_status(&simulation->runner);
    if (status == SIM_UNFINISHED) {
        problem_set(&request->problem, PROBLEM_BUSY, NULL,
                    "The simulation was given up, because its connection was closing.");
    } else if (status != SIM_FINISHED) {
        plan_explain_failure(status, &request->problem);
    }
    if (simulation->form == REPLY_STREAM) {
        end_stream(request, &simulation->plan);
    } else if (status == SIM_FINISHED && simulation->form == REPLY_CSV) {
        request->reply.content_type = MEDIA_CSV;
        report_csv(&simulation->plan, &request->reply.body);
    } else if (status == SIM_FINISHED) {
        report_json(&simulation->plan, &request->reply.body);
    }
    plan_free(&simulation->plan);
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

static Parameters parameters_of(const Request *request) {
    return (Parameters){request->parameters, request->parameter_count};
}

static bool read_json(Plan *plan, Request *request) {
    bool ok =
        request_parse_body(request) &&
        plan_from_json(plan, request->document.root, parameters_of(request), &request->problem);
    document_free(&request->document);
    return ok;
}

// Reads the part of the trace that the body holds, and empties the body.
static bool read_trace_piece(Plan *plan, Request *request) {
    size_t length = request->body.length;
    request->body.length = 0;
    return plan_feed_trace(plan, parameters_of(request), request->body.bytes, length,
                           &request->problem);
}

static bool read_trace_end(Plan *plan, Request *request) {
    bool ok = read_trace_piece(plan, request);
    buffer_free(&request->body);
    return ok && plan_finish_trace(plan, &request->problem);
}

static bool make_plan(Simulation *simulation, Request *request) {
    Plan *plan = &simulation->plan;
    if (simulation->intake.kind == BODY_BLANK) {
        return problem_invalid(
            &request->problem, "workload",
            "is missing, because the body is empty. Send JSON with a workload, or a "
            "trace, as with curl --data-binary @results.csv.");
    }
    bool is_json = simulation->intake.kind == BODY_JSON;
    if (!(is_json ? read_json(plan, request) : read_trace_end(plan, request))) {
        return false;
    }
    if (simulation->form == REPLY_CSV && plan->study.bucket_count > 0) {
        return problem_invalid(
            &request->problem, "series",
            "does not fit in CSV, which has one row a run. Leave it out, or accept JSON.");
    }
    return true;
}

static bool start_runner(Simulation *simulation, Problem *problem) {
    simulation->references++;
    if (!runner_start(&simulation->runner)) {
        simulation->references--;
        return problem_out_of_memory(problem);
    }
    return true;
}

static void begin(Job *job) {
    Request *request = CONTAINER_OF(job, Request, job);
    Simulation *simulation = request->state;
    if (!make_plan(simulation, request) || !start_runner(simulation, &request->problem)) {
        plan_free(&simulation->plan);
        request_answer(request);
    } else if (simulation->form == REPLY_STREAM) {
        send_progress(request, 0);
    } else {
        await_runner(request);
    }
}

static void feed(Job *job) {
    Request *request = CONTAINER_OF(job, Request, job);
    Simulation *simulation = request->state;
    if (!read_trace_piece(&simulation->plan, request)) {
        plan_free(&simulation->plan);
    }
    request->ready(request);
}

static bool receive(Request *request, const char *bytes, size_t length) {
    Simulation *simulation = request->state;
    if (!intake_add(&simulation->intake, request, bytes, length)) {
        return true;
    }
    continue_in_bulk(request, feed);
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

static ReplyForm form_for(const Request *request, StudyKind kind) {
    if (request_prefers(request, MEDIA_EVENT_STREAM)) {
        return REPLY_STREAM;
    }
    return kind == STUDY_SWEEP && request_prefers(request, "text/csv") ? REPLY_CSV : REPLY_JSON;
}

static bool open_request(Request *request, StudyKind kind) {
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
    simulation->form = form_for(request, kind);
    simulation->memory = memory;
    pthread_mutex_init(&simulation->mutex, NULL);
    plan_init(&simulation->plan, kind, &simulation->memory.allocator);
    simulation->runner = (Runner){
        .scheduler = service->scheduler,
        .budget = &service->budget,
        .study = &simulation->plan.study,
        .allocator = &simulation->memory.allocator,
        .on_progress = on_progress,
        .on_end = on_end,
    };
    request->state = simulation;
    request->may_take_long = true;
    return true;
}

static bool open_sweep(Request *request) {
    return open_request(request, STUDY_SWEEP);
}

static bool open_sizing(Request *request) {
    return open_request(request, STUDY_SIZING);
}

static const Driver SIMULATING = {
    .max_body_bytes = MAX_TRACE_BYTES,
    .receive = receive,
    .dispatch = dispatch,
    .interrupt = interrupt,
    .close = close_request,
};

const Endpoint SIMULATIONS = {.driver = &SIMULATING, .reads_own_query = true, .open = open_sweep};
const Endpoint SIZING = {.driver = &SIMULATING, .reads_own_query = true, .open = open_sizing};
