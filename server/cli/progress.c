#include "server/cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "api/base/clock.h"
#include "server/cli/terminal.h"

enum { FIRST_DELAY_MICROS = 200000, INTERVAL_MICROS = 100000 };

static const char FULL_BAR[] = "########################";
static const char ERASE_TO_END[] = "\033[K";

Progress progress_begin(void) {
    bool is_wanted = terminal_is_interactive(STDERR_FILENO);
    return (Progress){.next_micros =
                          is_wanted ? monotonic_micros() + FIRST_DELAY_MICROS : INT64_MAX};
}

void progress_show(Progress *progress, const char *activity, double fraction) {
    int64_t now = monotonic_micros();
    if (now < progress->next_micros) {
        return;
    }
    int width = (int)strlen(FULL_BAR);
    fraction = fmin(fraction, 1);
    fprintf(stderr, "\r%-10s [%-*.*s] %3d%%%s", activity, width, (int)(fraction * width), FULL_BAR,
            (int)(fraction * 100), ERASE_TO_END);
    *progress = (Progress){now + INTERVAL_MICROS, .is_drawn = true};
}

void progress_end(Progress *progress) {
    if (progress->is_drawn) {
        fprintf(stderr, "\r%s", ERASE_TO_END);
    }
    progress->is_drawn = false;
}
