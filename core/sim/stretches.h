// Cuts a recording into stretches of steady traffic. More users of the same kind would add tasks
// evenly at random within each stretch, so a rush or a true burst grows, and chance does not.
#ifndef STEPPOOL_CORE_SIM_STRETCHES_H
#define STEPPOOL_CORE_SIM_STRETCHES_H

#include "core/base/allocator.h"
#include "core/sim/recording.h"

// It begins where the one before it ends, or at 0. It may take no time, or have no tasks.
typedef struct {
    size_t end_task;
    int64_t end_micros; // none of its tasks arrives later
} Stretch;

typedef ARRAY(Stretch) Stretches;

// Fills an empty array, which the caller frees. It cuts where the rate or the typical duration
// changes by more than chance explains. Returns false when memory runs out.
bool stretches_find(const Recording *recording, Allocator *allocator, Stretches *stretches);

#endif
