// How much traffic can it take?
#include "core/scenario/search/capacity.h"

#include "api/base/json_writer.h"
#include "api/study/scenario/input/draft_warnings.h"
#include "api/study/scenario/output/cause.h"
#include "api/study/scenario/output/report.h"
#include "api/study/scenario/output/summary.h"
#include "api/study/scenario/questions/questions.h"

// With fewer requests in a replication, a run could pass by luck alone.
enum { FEWEST_REQUESTS = 20 };

// The search goes no higher than this many events in a replication, or twice those of the scenario.
static const double MOST_EVENTS = 1e7;

// Shares of the answer at which the objective should hold too.
static const double LOWER_LOADS[] = {0.8, 0.5, 0.35, 0.25, 0.18, 0.12, 0.08, 0.05};

// Below half the answer, a load needs this many requests in a replication to be checked. With
// fewer, one of so many loads would often miss by chance.
enum { REQUESTS_AT_LIGHT_LOAD = 2000 };

typedef struct {
    ScenarioStudy study;
    CapacitySearch search;
    const Variant *meeting;
    const Variant *missing;
    const Variant *lower[COUNT_OF(LOWER_LOADS)];
    bool is_checking_lower;
} CapacityStudy;

static Variant *add_factor(CapacityStudy *self, double factor, VariantRole role) {
    return scenario_study_add(&self->study, json_pack("{sf}", "loadFactor", factor), role);
}

// Users cannot be fewer than one, or more than their limit.
static void set_range(CapacitySearch *search, const Variant *given) {
    const Scenario *scenario = &given->scenario;
    const Forecast *forecast = &given->forecast;
    double first = scenario->load_factor;
    double least = first * FEWEST_REQUESTS / fmax(forecast->requests, 1);
    double most = first * fmax(MOST_EVENTS / fmax(forecast->events, 1), 2);
    for (int i = 0; i < scenario->source_count; i++) {
        const Source *source = &scenario->sources[i];
        if (source->kind == SOURCE_USERS) {
            least = fmin(least, 1 / (double)source->users);
            most = fmin(most, 0.99 * MAX_USERS / (double)source->users);
        }
    }
    bool has_limit = forecast->highest_share > 0;
    *search = (CapacitySearch){
        .first = first,
        .least = fmax(capacity_round(fmin(least, first / 4)), 0.001),
        .most = has_limit ? fmax(fmin(capacity_round(most), 1e6), first) : first,
        .saturation = has_limit ? first / forecast->highest_share : INFINITY,
    };
}

static bool start(ScenarioStudy *study) {
    CapacityStudy *self = (CapacityStudy *)study;
    Variant *given = scenario_study_add(study, json_object(), VARIANT_REQUIRED);
    if (!given) {
        return false;
    }
    given->settings = json_pack("{sf}", "loadFactor", given->scenario.load_factor);
    set_range(&self->search, given);
    study->round_share = 1 / (capacity_search_runs_left(&self->search) + 1);
    return true;
}

static double factor_of(const Variant *variant) {
    return variant->scenario.load_factor;
}

// A lighter load has fewer requests in the same seconds, and the p99 of a few is their longest. So
// one chance miss can send the search down to loads that miss ever more easily.
static bool may_miss_by_chance(const CapacityStudy *self) {
    enum { ENOUGH_FOR_P99 = 1000 };
    const Variant *missing = self->missing;
    const CapacitySearch *search = &self->search;
    if (!variant_has_result(missing) ||
        factor_of(missing) > fmin(search->first, search->saturation) / 2) {
        return false;
    }
    const ScenarioRun *run = &missing->run;
    for (int i = 0; i < missing->scenario.source_count; i++) {
        double limit_millis = missing->scenario.sources[i].objective.limits[LIMIT_P99_RESPONSE];
        if (scenario_run_misses(run, i, LIMIT_P99_RESPONSE) &&
            (double)run->sources[i].response.p90_micros <= 1000 * limit_millis) {
            return scenario_run_counts(run).requests <
                   (int64_t)ENOUGH_FOR_P99 * run->replications_done;
        }
    }
    return false;
}

static void conclude(CapacityStudy *self) {
    ScenarioStudy *study = &self->study;
    scenario_study_show(study, self->meeting);
    scenario_study_show(study, self->missing);
    study->main_variant = study->shown.count > 0 ? study->shown.items[0] : NULL;
    if (self->meeting && !variant_has_result(self->missing)) {
        warnings_add(&study->warnings, "LIMIT_NOT_FOUND", "%s",
                     self->meeting->forecast.highest_share == 0
                         ? "No pool, resource or CPU limits this traffic, so the scenario has no "
                           "capacity to find. Add what the tasks wait for."
                         : "A higher load is too large to simulate, so the capacity may be higher. "
                           "Lower seconds, and ask again.");
    }
    if (may_miss_by_chance(self)) {
        warnings_add(&study->warnings, "UNSTABLE_ANSWER",
                     "The lighter loads had so few requests that a few slow ones decided their "
                     "p99, so the capacity may be far higher. Raise seconds, and ask again.");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(self->lower); i++) {
        if (self->lower[i] && !variant_meets_objective(self->lower[i])) {
            warnings_add(&study->warnings, "UNSTABLE_ANSWER",
                         "The objective is missed at a loadFactor of %.15g, which is below this "
                         "capacity. Either a pool only grows or rejects under heavy load, or the "
                         "limit is so close that chance decides. Do not rely on this capacity.",
                         factor_of(self->lower[i]));
            return;
        }
    }
}

// Returns false when memory runs out.
static bool check_lower_loads(CapacityStudy *self) {
    self->is_checking_lower = true;
    self->study.round_share = 1;
    for (size_t i = 0; self->meeting && i < COUNT_OF(LOWER_LOADS); i++) {
        double factor = capacity_round(LOWER_LOADS[i] * self->search.meeting);
        double requests = LOWER_LOADS[i] * self->meeting->forecast.requests;
        if (factor >= self->search.least &&
            (LOWER_LOADS[i] >= 0.5 || requests >= REQUESTS_AT_LIGHT_LOAD)) {
            self->lower[i] = add_factor(self, factor, VARIANT_TRIAL);
        }
        if (scenario_study_is_out_of_memory(&self->study)) {
            return false;
        }
    }
    return true;
}

static bool next(ScenarioStudy *study) {
    CapacityStudy *self = (CapacityStudy *)study;
    if (!self->is_checking_lower) {
        const Variant *last = study->variants.items[study->variants.count - 1];
        bool meets = variant_can_be_answer(last);
        *(meets ? &self->meeting : &self->missing) = last;
        capacity_search_record(&self->search, factor_of(last), meets);
        double factor = capacity_search_next(&self->search);
        study->round_share = 1 / (capacity_search_runs_left(&self->search) + 1);
        if (factor > 0 && add_factor(self, factor, VARIANT_OPTIONAL)) {
            return true;
        }
        if (scenario_study_is_out_of_memory(study) || !check_lower_loads(self)) {
            return false;
        }
    }
    if (study->planned_count == study->variants.count) {
        conclude(self);
    }
    return true;
}

static double requests_per_second(const Variant *variant) {
    return scenario_run_per_second(&variant->run, scenario_run_counts(&variant->run).requests);
}

static void add_users(Buffer *text, const Scenario *scenario) {
    int64_t users = 0;
    for (int i = 0; i < scenario->source_count; i++) {
        const Source *source = &scenario->sources[i];
        users += source->kind == SOURCE_USERS ? scenario_users(scenario, source) : 0;
    }
    if (users > 0) {
        buffer_printf(text, ", with %s user%s", text_number((double)users).text,
                      users == 1 ? "" : "s");
    }
}

static void add_growth(Buffer *text, double factor, double given_factor) {
    buffer_printf(text, ", which is %s%s times the given traffic",
                  factor < given_factor ? "only " : "", text_number(factor / given_factor).text);
    if (given_factor != 1) {
        buffer_printf(text, ", or a loadFactor of %s", text_number(factor).text);
    }
    buffer_add(text, ".");
}

static void add_capacity(Buffer *text, const CapacityStudy *self) {
    const Variant *meeting = self->meeting;
    bool has_beyond = variant_has_result(self->missing);
    buffer_printf(
        text, "%s service can take %s %s requests a second",
        meeting->scenario.incident_count > 0 ? "With the incident in the scenario, the" : "The",
        has_beyond ? "about" : "at least", text_number(requests_per_second(meeting)).text);
    if (meeting->run.peak_rate > 1.1 * requests_per_second(meeting)) {
        buffer_printf(text, " on average and %s at the peak",
                      text_number(meeting->run.peak_rate).text);
    }
    add_users(text, &meeting->scenario);
    add_growth(text, factor_of(meeting), self->search.first);
    summary_add_unjudged_failures(text, &meeting->run);
    cause_add_deadlock_risk(text, &meeting->run);
    if (!has_beyond) {
        buffer_add(text, " No higher load was found to miss the objective.");
        return;
    }
    buffer_add(text, " Just above that load, ");
    summary_add_miss(text, &self->missing->run);
    buffer_add(text, ". ");
    cause_add_limit(text, &self->missing->run);
}

static void add_no_capacity(Buffer *text, const CapacityStudy *self) {
    const Variant *shown =
        self->study.main_variant ? self->study.main_variant : self->study.variants.items[0];
    buffer_printf(text, "No load meets the objective. Even at %s requests a second",
                  text_number(requests_per_second(shown)).text);
    add_users(text, &shown->scenario);
    buffer_add(text, ", ");
    summary_add_miss(text, &shown->run);
    buffer_add(text, ". ");
    cause_add_change(text, &shown->run);
}

static void write_answer(const ScenarioStudy *study, Buffer *out) {
    const CapacityStudy *self = (const CapacityStudy *)study;
    Buffer text = {.allocator = out->allocator};
    draft_warnings_add_doubts(&text, study);
    (self->meeting ? add_capacity : add_no_capacity)(&text, self);
    report_write_text(out, "summary", &text);
    json_write_real(out, "loadFactor", self->meeting ? factor_of(self->meeting) : NAN);
    json_write_real(out, "requestsPerSecond",
                    self->meeting ? requests_per_second(self->meeting) : NAN);
    report_write_bottleneck(out, variant_has_result(self->missing) ? self->missing : self->meeting);
    report_write_run(out, "run", self->meeting);
    report_write_run(out, "beyond", self->missing);
}

static void init(Question *question) {
    static const ScenarioOps OPS = {true, start, next, .write = write_answer, .aim = AIM_CAPACITY};
    scenario_study_init(question, &OPS);
}

const QuestionType QUESTION_CAPACITY = {SCENARIO_QUESTION, .size = sizeof(CapacityStudy),
                                        .init = init};
