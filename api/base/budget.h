// One limit on all the memory that requests can make the process hold. Each user of memory, such as
// a request or an executor, allocates through its own account. The account adds the bytes to the
// shared budget, and the allocation fails if the budget is too full.
#ifndef STEPPOOL_API_BASE_BUDGET_H
#define STEPPOOL_API_BASE_BUDGET_H

#include <stdatomic.h>

#include "core/base/allocator.h"

// Shared by all threads.
typedef struct Budget {
    size_t limit;
    atomic_size_t used;
    Allocator *source; // thread-safe

    // Optional: frees cached data, if it can, until at most `wanted_used` bytes are in use. It is
    // called before an allocation is refused, on the thread that allocates.
    void (*reclaim)(void *context, size_t wanted_used);
    void *reclaim_context;
} Budget;

// Each kind may fill more of the budget than the one before. So large bodies leave room for
// executors, executors for reads, and large replies for new clients and their small requests. The
// last sixteenth is for malloc's overhead.
typedef enum {
    SPEND_ON_GROWTH,        // bodies, their trees, and simulations: up to 22/32
    SPEND_ON_EXECUTORS,     // up to 24/32
    SPEND_ON_READING,       // replies: up to 28/32
    SPEND_ON_CONNECTIONS,   // up to 29/32
    SPEND_ON_SMALL_READING, // SPEND_ON_READING, within SMALL_REPLY_BYTES: up to 30/32
    SPEND_REGARDLESS,       // counted but never refused: what was acknowledged must load
} Spending;

// A socket's buffer takes a reply of this size at once, so it does not wait for a slow client.
enum { SMALL_REPLY_BYTES = 64 << 10 };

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
