// Takes a simulation or a sizing from its first byte to its reply. Reading and rendering happen on
// the bulk lane, with the request in hand. The crew works without it, because a stream gives the
// request back to the transport for each piece, and the transport may then close it.
#include <pthread.h>

#include "api/base/clock.h"
#include "api/json/writer.h"
#include "api/sim/crew.h"
#include "api/sim/endpoints.h"
#include "api/sim/intake.h"
#include "api/sim/report.h"

enum { MAX_SIMULATIONS = 32, PROGRESS_INTERVAL_MICROS = 100000 };

static const char MEDIA_CSV[] = "text/csv; charset=utf-8";

typedef enum { REPLY_JSON, REPLY_CSV, REPLY_STREAM } ReplyForm;

typedef struct {
    atomic_int references; // the request's, and the crew's while it works
    ReplyForm form;
    Account memory; // the crew's while it works, and otherwise with the request
    Intake intake;
    Plan plan;
    Crew crew;

    pthread_mutex_t mutex; // guards the rest
    Request *waiting;      // held until there is something to tell it
    int64_t told_at_micros;
    bool has_ended;
} Simulation;

static void release(Simulation *simulation) {
    if (--simulation->references > 0) {
        return;
    }
    Service *service = simulation->crew.service;
    plan_clear(&simulation->plan);
    pthread_mutex_destroy(&simulation->mutex);
    Account memory = simulation->memory;
    deallocate(&memory.allocator, simulation, sizeof *simulation);
    service->simulations--;
}

static void continue_in_bulk(Request *request, void (*run)(Job *job)) {
    Scheduler *scheduler = request->service->scheduler;
    request->job.run = run;
    scheduler->schedule(scheduler, LANE_BULK, &request->job);
}

static Text *begin_event(Request *request, const char *name) {
    request->reply.content_type = MEDIA_EVENT_STREAM;
    text_printf(&request->reply.body, "event: %s\ndata: ", name);
    return &request->reply.body;
}

static void tell_progress(Request *request, double fraction) {
    Text *out = begin_event(request, "progress");
    begin_object(out, NULL);
    put_real(out, "fraction", floor(fraction * 1e4) / 1e4);
    end_object(out);
    text_add(out, "\n\n");
    request->reply.continues = true;
    request_answer(request);
}

// The status has been sent already, so a problem travels as the last event.
static void end_stream(Request *request, const Plan *plan) {
    Text *out = &request->reply.body;
    if (!request->problem.code) {
        report_json(plan, begin_event(request, "result"));
        text_add(out, "\n\n");
    }
    if (out->failed) {
        out_of_memory(&request->problem);
    }
    if (request->problem.code) {
        text_clear(out);
        request->memory.spending = SPEND_REGARDLESS;
        problem_render(&request->problem, begin_event(request, "error"));
        text_add(out, "\n\n");
        request->problem.code = PROBLEM_NONE;
    }
}

static void conclude(Job *job) {
    Request *request = CONTAINER_OF(job, Request, job);
    Simulation *simulation = request->state;
    SimStatus status = crew_status(&simulation->crew);
    if (status == SIM_UNFINISHED) {
        fail(&request->problem, PROBLEM_BUSY, NULL,
             "The simulation was given up, because its connection was closing.");
    } else if (status != SIM_FINISHED) {
        explain_failure(status, &request->problem);
    }
    if (simulation->form == REPLY_STREAM) {
        end_stream(request, &simulation->plan);
    } else if (status == SIM_FINISHED && simulation->form == REPLY_CSV) {
        request->reply.content_type = MEDIA_CSV;
        report_csv(&simulation->plan, &request->reply.body);
    } else if (status == SIM_FINISHED) {
        report_json(&simulation->plan, &request->reply.body);
    }
    plan_clear(&simulation->plan);
    request_answer(request);
}

static void on_turn(Crew *crew) {
    Simulation *simulation = CONTAINER_OF(crew, Simulation, crew);
    if (simulation->form != REPLY_STREAM) {
        return;
    }
    int64_t now = monotonic_micros();
    Request *request = NULL;
    pthread_mutex_lock(&simulation->mutex);
    if (now - simulation->told_at_micros >= PROGRESS_INTERVAL_MICROS) {
        request = simulation->waiting;
        simulation->waiting = NULL;
    }
    pthread_mutex_unlock(&simulation->mutex);
    if (request) {
        tell_progress(request, crew_progress(crew));
    }
}

static void on_end(Crew *crew) {
    Simulation *simulation = CONTAINER_OF(crew, Simulation, crew);
    pthread_mutex_lock(&simulation->mutex);
    simulation->has_ended = true;
    Request *request = simulation->waiting;
    simulation->waiting = NULL;
    pthread_mutex_unlock(&simulation->mutex);
    release(simulation);
    if (request) {
        continue_in_bulk(request, conclude);
    }
}

static void await_crew(Request *request) {
    Simulation *simulation = request->state;
    pthread_mutex_lock(&simulation->mutex);
    bool has_ended = simulation->has_ended;
    simulation->waiting = has_ended ? NULL : request;
    simulation->told_at_micros = monotonic_micros();
    pthread_mutex_unlock(&simulation->mutex);
    if (has_ended) {
        continue_in_bulk(request, conclude);
    }
}

static bool make_plan(Simulation *simulation, Request *request) {
    Plan *plan = &simulation->plan;
    if (simulation->intake.kind == BODY_BLANK) {
        return invalid(&request->problem, "workload",
                       "is missing, because the body is empty. Send JSON with a workload, or a "
                       "trace, as with curl --data-binary @results.csv.");
    }
    bool is_json = simulation->intake.kind == BODY_JSON;
    if (!(is_json ? plan_from_json(plan, request) : plan_finish_trace(plan, request))) {
        return false;
    }
    return simulation->form != REPLY_CSV || plan->study.bucket_count == 0 ||
           invalid(&request->problem, "series",
                   "does not fit in CSV, which has one row a run. Leave it out, or accept JSON.");
}

static bool start_crew(Simulation *simulation, Problem *problem) {
    simulation->references++;
    if (crew_start(&simulation->crew)) {
        return true;
    }
    simulation->references--;
    return out_of_memory(problem);
}

static void begin(Job *job) {
    Request *request = CONTAINER_OF(job, Request, job);
    Simulation *simulation = request->state;
    if (!make_plan(simulation, request) || !start_crew(simulation, &request->problem)) {
        plan_clear(&simulation->plan);
        request_answer(request);
    } else if (simulation->form == REPLY_STREAM) {
        tell_progress(request, 0);
    } else {
        await_crew(request);
    }
}

static void feed(Job *job) {
    Request *request = CONTAINER_OF(job, Request, job);
    Simulation *simulation = request->state;
    if (!plan_feed_trace(&simulation->plan, request)) {
        plan_clear(&simulation->plan);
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
        await_crew(request);
    } else {
        continue_in_bulk(request, begin);
    }
}

static void interrupt(Request *request) {
    Simulation *simulation = request->state;
    if (simulation && request->interruption == INTERRUPT_GONE) {
        crew_dismiss(&simulation->crew);
    }
}

static void close_request(Request *request) {
    Simulation *simulation = request->state;
    if (simulation) {
        crew_dismiss(&simulation->crew);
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
        return fail(&request->problem, PROBLEM_BUSY, NULL,
                    "%d simulations are under way, which is the most at once. Retry in a moment.",
                    MAX_SIMULATIONS);
    }
    Account memory = account_open(&service->budget, SPEND_ON_GROWTH, SIZE_MAX);
    Simulation *simulation = allocate(&memory.allocator, sizeof *simulation);
    if (!simulation) {
        service->simulations--;
        return out_of_memory(&request->problem);
    }
    simulation->references = 1;
    simulation->form = form_for(request, kind);
    simulation->memory = memory;
    pthread_mutex_init(&simulation->mutex, NULL);
    plan_init(&simulation->plan, kind, &simulation->memory.allocator);
    simulation->crew = (Crew){
        .service = service,
        .study = &simulation->plan.study,
        .allocator = &simulation->memory.allocator,
        .on_turn = on_turn,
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
