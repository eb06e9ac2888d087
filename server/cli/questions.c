// The commands that ask a question, and print its answer.
#include "server/cli/dispatch.h"
#include "server/cli/flags.h"
#include "server/cli/report/answer.h"
#include "server/cli/report/reports.h"

#define ASKS(report)                                                                               \
    .operands = "FILE", .min_operands = 1, .max_operands = 1, .run = answer_run,                   \
    .context = &(report)

const Subcommand SUBCOMMAND_RUN = {
    ASKS(REPORT_RUN),
    .name = "run",
    .purpose = "Simulate a scenario: does the service meet its objective, and if not, why?",
    .description =
        "Simulates the scenario in FILE: pools, what their tasks wait for, and who calls "
        "them, in YAML or JSON. It exits with 1 if any run misses the objective.",
    .example = "steppool run shop.yaml --set resources.db.size=20\n"
               "steppool run shop.yaml --vary loadFactor=1,1.5,2 --format markdown",
    .groups = {&SCENARIO_FLAGS, &VARY_FLAGS, &OUTPUT_FLAGS},
};

const Subcommand SUBCOMMAND_CAPACITY = {
    ASKS(REPORT_CAPACITY),
    .name = "capacity",
    .purpose = "Find how much traffic a scenario can take",
    .description = "Finds the highest load at which the scenario in FILE meets its objective, and "
                   "what limits it. It exits with 1 if no load does, or if a lower load misses it. "
                   "To check a given load, use run.",
    .example = "steppool capacity shop.yaml --set objective.p99ResponseMillis=500",
    .groups = {&SCENARIO_FLAGS, &OUTPUT_FLAGS},
};

const Subcommand SUBCOMMAND_TUNE = {
    ASKS(REPORT_TUNE),
    .name = "tune",
    .purpose = "Find how small a scenario's pools and resources can be",
    .description = "Finds the least sizes at which the scenario in FILE meets its objective, and "
                   "those to deploy, which still do if every step takes 25% longer. It exits with "
                   "1 if there are none to deploy, or if they meet it only by luck.",
    .example = "steppool tune shop.yaml --tune resources.db.size=1..100",
    .groups = {&SCENARIO_FLAGS, &TUNE_FLAGS, &OUTPUT_FLAGS},
};

const Subcommand SUBCOMMAND_REMEDIES = {
    ASKS(REPORT_REMEDIES),
    .name = "remedies",
    .purpose = "Find what would fix a scenario that misses its objective",
    .description = "Tries other sizes, queues, time-outs and retries on the scenario in FILE, and "
                   "lists what helps, best first. It exits with 1 if the objective is missed even "
                   "with the best.",
    .example = "steppool remedies outage.yaml",
    .groups = {&SCENARIO_FLAGS, &OUTPUT_FLAGS},
};

const Subcommand SUBCOMMAND_SIZE = {
    ASKS(REPORT_SIZE),
    .name = "size",
    .purpose = "Find how many threads recorded traffic needs, if threads are the only limit",
    .description = "Finds the fewest threads that meet the objective, and the number to deploy. "
                   "FILE is an access log, a load test's results or a CSV; or else the JSON of "
                   "POST /sizing, which holds its own settings. It exits with 1 if it has no size "
                   "that is safe to deploy, as for the log of a full pool (TRACE_SATURATED).",
    .example = "steppool size results.jtl --p99-wait-millis 50 --load-factor 2\n"
               "steppool size access.log.gz --duration-unit s --stamp END --p99-wait-millis 50",
    .groups = {&OBJECTIVE_FLAGS, &POOL_FLAGS, &TRACE_FLAGS, &OUTPUT_FLAGS},
};

const Subcommand SUBCOMMAND_SIMULATE = {
    ASKS(REPORT_SIMULATE),
    .name = "simulate",
    .purpose = "Replay recorded traffic against pools of given sizes",
    .description = "Replays FILE against a pool. FILE is as for size, or the JSON of POST "
                   "/simulations. The pool's settings and the factors take lists, as in 10,20, and "
                   "every combination is run. It exits with 1 if any run misses the objective or "
                   "meets it only by luck (UNSTABLE_ANSWER), and always for a trace that hides "
                   "queueing (TRACE_SATURATED).",
    .example = "steppool simulate results.jtl --core-pool-size 20 --p99-wait-millis 50",
    .groups = {&POOL_SIZE_FLAGS, &OBJECTIVE_FLAGS, &POOL_FLAGS, &TRACE_FLAGS, &OUTPUT_FLAGS},
};
