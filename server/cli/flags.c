#include "server/cli/flags.h"

#include "server/cli/inquiry.h"

static const SubcommandFlag OUTPUT[] = {
    {"format", "FORMAT", "text, markdown, csv, or json, which is the HTTP reply [text]",
     .is_local = true},
    {"verbose", NULL, "Leave nothing out of text and Markdown to keep them short",
     .is_local = true},
    {"series", "N", .help = "With --format json, add timelines of up to N points"},
    MAX_MEMORY_FLAG,
};

static const SubcommandFlag SCENARIO[] = {
    {"set", "PATH=VALUE",
     "Change a setting, as in resources.db.size=20, loadFactor=2 or "
     "objective.p99ResponseMillis=500. VALUE is YAML. Repeatable.",
     .is_repeatable = true},
};

static const SubcommandFlag VARY[] = {
    {"vary", "PATH=A,B,...",
     "Run with each of these values, in place of the file's vary. Repeat it to run every "
     "combination.",
     .is_local = true, .is_repeatable = true},
};

static const SubcommandFlag TUNE[] = {
    {"tune", "PATH=MIN..MAX",
     "Search this range, in place of the file's tune. Repeatable; the first is lowered first. With "
     "neither, it searches every pool and resource.",
     .is_local = true, .is_repeatable = true},
};

static const SubcommandFlag OBJECTIVE[] = {
    {"p99WaitMillis", "MS", .help = "99% of tasks queue no longer than this"},
    {"p99ResponseMillis", "MS", .help = "99% of tasks end this soon after they arrive"},
    {"meanWaitMillis", "MS", .help = "Tasks queue no longer than this on average"},
    {"lostFraction", "SHARE", .help = "The share of tasks, from 0 to 1, that may be lost [0]"},
};

static const SubcommandFlag POOL_SIZE[] = {
    {"corePoolSize", "N", .help = "Threads that the pool keeps; required for a trace"},
    {"maximumPoolSize", "N", .help = "Threads that it may grow to [the core size]"},
};

static const SubcommandFlag POOL[] = {
    {"model", "MODEL", .help = "JDK, which grows once its queue is full, or TOMCAT [JDK]"},
    {"queueCapacity", "N", .help = "Tasks that may queue; -1 is no limit [-1]"},
    {"rejectionPolicy", "POLICY", .help = "ABORT, CALLER_RUNS, DISCARD or DISCARD_OLDEST [ABORT]"},
    {"keepAliveMillis", "MS", .help = "How long a spare thread stays idle [60000]"},
    {"allowCoreThreadTimeOut", NULL, .help = "Idle core threads end too"},
    {"loadFactor", "X", .help = "Multiply the traffic [1]"},
    {"durationFactor", "X", .help = "Multiply every task's duration [1]"},
    {"scaling", "HOW",
     .help = "More traffic comes from INDEPENDENT callers, or is a REPEAT of each task, which "
             "multiplies bursts [INDEPENDENT]"},
    {"seed", "N", .help = "For random draws [1]"},
};

static const SubcommandFlag TRACE[] = {
    {"startColumn", "COLUMN", .help = "When a task arrived; a name, or a position from 1"},
    {"endColumn", "COLUMN", .help = "When it ended"},
    {"durationColumn", "COLUMN", .help = "How long it took"},
    {"timeUnit", "UNIT", .help = "Of times that are numbers: ns, us, ms or s"},
    {"durationUnit", "UNIT", .help = "Of durations: ns, us, ms or s"},
    {"timeFormat", "FORMAT", .help = "Of times that are dates, as in '%d/%m/%Y %H:%M:%S'"},
    {"stamp", "START|END", .help = "Which moment of a request a line's time is"},
    {"where", "COLUMN:VALUE", .help = "Keep only these rows, as in label:Login"},
    {"skipBadRows", NULL, .help = "Pass over rows that cannot be read"},
    {"spread", NULL, .help = "Spread coarse times over their second; on unless --spread=false"},
};

const FlagGroup OUTPUT_FLAGS = FLAG_GROUP("Output", OUTPUT);
const FlagGroup SCENARIO_FLAGS = FLAG_GROUP("The scenario", SCENARIO);
const FlagGroup VARY_FLAGS = FLAG_GROUP("Comparing settings", VARY);
const FlagGroup TUNE_FLAGS = FLAG_GROUP("The search", TUNE);
const FlagGroup OBJECTIVE_FLAGS = FLAG_GROUP("The objective", OBJECTIVE);
const FlagGroup POOL_SIZE_FLAGS = FLAG_GROUP("The pool's size", POOL_SIZE);
const FlagGroup POOL_FLAGS = FLAG_GROUP("The pool and its load", POOL);
const FlagGroup TRACE_FLAGS = FLAG_GROUP("Reading a trace, where detection is not enough", TRACE);
