// One limit on all the memory that requests can make the process hold. Each user of memory, such as
// a request or an executor, allocates through its own account. The account adds the bytes to the
// shared budget, and the allocation fails if the budget is too full.
#ifndef STEPPOOL_API_BASE_BUDGET_H
#define STEPPOOL_API_BASE_BUDGET_H

#include <stdatomic.h>

#include "core/base/allocator.h"

// Shared by all threads.
typedef struct {
    size_t limit;
    atomic_size_t used;
    Allocator *source; // thread-safe
} Budget;

// Each kind may fill more of the budget than the one before. So large bodies leave room for
// executors, and executors leave room for reads. The last sixteenth is for malloc's overhead.
typedef enum {
    SPEND_ON_GROWTH,    // bodies, their trees, and simulations: up to 11/16
    SPEND_ON_EXECUTORS, // up to 12/16
    SPEND_ON_READING,   // replies: up to 15/16
    SPEND_REGARDLESS,   // counted but never refused: what was acknowledged must load
} Spending;

// An account's `free_bytes` for one small request, so that those work even when the budget is
// spent.
enum { SMALL_REQUEST_BYTES = 8 << 10 };

// An allocator that draws on a budget. It belongs to one thread at a time, and must not move.
typedef struct {
    Allocator allocator;
    Budget *budget;
    size_t used;
    size_t cap;          // on this account alone
    unsigned free_bytes; // up to here it is counted but never refused
    Spending spending;
} Account;

Account account_open(Budget *budget, Spending spending, size_t cap);

// How full the budget may get by this kind of spending.
size_t budget_ceiling(const Budget *budget, Spending spending);

// The most that one executor may hold.
size_t budget_executor_share(const Budget *budget);

// Counts memory that a library holds for us, and gives it back.
void budget_charge(Budget *budget, size_t bytes);
void budget_refund(Budget *budget, size_t bytes);

#endif
