#include "api/sim/crew.h"

enum { WHOLE_PART = 1000000 };

// About two milliseconds. Going back on the lane wakes an idle thread, which may take the job to a
// core whose cache is cold, so that is not done after every slice.
enum { TURN_SLICES = 48 };

// A failure is its part's index and its status in one number, so the least can be kept atomically.
enum { STATUS_RANGE = 256 };
#define NO_FAILURE INT64_MAX

struct Hand {
    Job job;
    Crew *crew;
    Account memory;
    bool has_part;
    int64_t progress; // of its part, as far as the crew has been told
    StudyPart part;
};

static void schedule(Hand *hand) {
    Scheduler *scheduler = hand->crew->service->scheduler;
    scheduler->schedule(scheduler, LANE_SIMULATION, &hand->job);
}

// Earlier parts go on after a failure, so that the same request always gets the same error. A lack
// of memory is not the request's alone, and stops everything.
static void note_failure(Crew *crew, size_t index, SimStatus status) {
    int64_t failure = (status == SIM_OUT_OF_MEMORY ? 0 : (int64_t)index * STATUS_RANGE) + status;
    int64_t known = crew->failure;
    while (failure < known && !atomic_compare_exchange_weak(&crew->failure, &known, failure)) {
    }
}

static bool is_wanted(const Crew *crew, size_t index) {
    return !crew->is_dismissed && (int64_t)index < crew->failure / STATUS_RANGE &&
           index < study_part_count(crew->study);
}

static void note_progress(Hand *hand, double fraction) {
    int64_t progress = (int64_t)(fmin(fraction, 1) * WHOLE_PART);
    if (progress > hand->progress) {
        hand->crew->progress += progress - hand->progress;
        hand->progress = progress;
    }
}

static void leave(Hand *hand) {
    Crew *crew = hand->crew;
    part_end(&hand->part);
    if (--crew->hands_at_work == 0) {
        deallocate(crew->allocator, crew->hands, crew->hand_count * sizeof *crew->hands);
        crew->on_end(crew);
    }
}

// Returns false when the hand has no more to do.
static bool do_slice(Hand *hand) {
    Crew *crew = hand->crew;
    if (!hand->has_part) {
        part_begin(&hand->part, crew->study, crew->next_part++, &hand->memory.allocator);
        hand->progress = 0;
    }
    if (!is_wanted(crew, hand->part.index)) {
        return false;
    }
    SimStatus status = part_advance(&hand->part);
    hand->has_part = status == SIM_UNFINISHED;
    if (status != SIM_UNFINISHED && status != SIM_FINISHED) {
        note_failure(crew, hand->part.index, status);
        return false;
    }
    return true;
}

static void take_turn(Job *job) {
    Hand *hand = CONTAINER_OF(job, Hand, job);
    for (int i = 0; i < TURN_SLICES; i++) {
        if (!do_slice(hand)) {
            leave(hand);
            return;
        }
        note_progress(hand, hand->has_part ? part_progress(&hand->part) : 1);
        give_way();
    }
    hand->crew->on_turn(hand->crew);
    schedule(hand);
}

bool crew_start(Crew *crew) {
    size_t cores = (size_t)crew->service->scheduler->cores;
    size_t parts = study_part_count(crew->study);
    // One more than the cores, for the part that only measures: it is short, and the runs should
    // not wait for it.
    size_t count = parts < cores + 1 ? parts : cores + 1;
    Hand *hands = allocate(crew->allocator, count * sizeof *hands);
    if (!hands) {
        return false;
    }
    crew->hands = hands;
    crew->hands_at_work = crew->hand_count = count;
    crew->failure = NO_FAILURE;
    for (size_t i = 0; i < count; i++) {
        hands[i].job.run = take_turn;
        hands[i].crew = crew;
        hands[i].memory = account_open(&crew->service->budget, SPEND_ON_GROWTH, SIZE_MAX);
        schedule(&hands[i]);
    }
    return true;
}

void crew_dismiss(Crew *crew) {
    crew->is_dismissed = true;
}

double crew_progress(const Crew *crew) {
    return (double)crew->progress / WHOLE_PART / (double)study_part_count(crew->study);
}

SimStatus crew_status(const Crew *crew) {
    if (crew->is_dismissed) {
        return SIM_UNFINISHED;
    }
    return crew->failure == NO_FAILURE ? SIM_FINISHED : (SimStatus)(crew->failure % STATUS_RANGE);
}
