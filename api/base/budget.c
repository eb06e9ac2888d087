#include "api/base/budget.h"

#include <assert.h>
#include <stdint.h>

// What glibc's malloc really takes: a size word, rounded up to 16 bytes.
static size_t footprint(size_t size) {
    return size == 0 ? 0 : (size + sizeof(size_t) + 15) & ~(size_t)15;
}

size_t budget_ceiling(const Budget *budget, Spending spending) {
    static const size_t PARTS_OF_32[] = {
        [SPEND_ON_GROWTH] = 22,      [SPEND_ON_EXECUTORS] = 24,     [SPEND_ON_READING] = 28,
        [SPEND_ON_CONNECTIONS] = 29, [SPEND_ON_SMALL_READING] = 30,
    };
    return spending == SPEND_REGARDLESS ? SIZE_MAX : budget->limit / 32 * PARTS_OF_32[spending];
}

static size_t ceiling_for(const Account *account, size_t new_used) {
    if (account->spending == SPEND_REGARDLESS || new_used <= account->free_bytes) {
        return SIZE_MAX;
    }
    if (new_used > account->cap) {
        return 0;
    }
    bool is_small_reply = account->spending == SPEND_ON_READING && new_used <= SMALL_REPLY_BYTES;
    return budget_ceiling(account->budget,
                          is_small_reply ? SPEND_ON_SMALL_READING : account->spending);
}

static bool charge_within(Budget *budget, size_t bytes, size_t ceiling) {
    size_t used = atomic_load(&budget->used);
    do {
        if (used + bytes > ceiling) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + bytes));
    return true;
}

static bool withdraw(Account *account, size_t bytes) {
    Budget *budget = account->budget;
    size_t ceiling = ceiling_for(account, account->used + bytes);
    bool is_charged = charge_within(budget, bytes, ceiling);
    if (!is_charged && budget->reclaim && account->used + bytes <= ceiling) {
        budget->reclaim(budget->reclaim_context, ceiling - bytes);
        is_charged = charge_within(budget, bytes, ceiling);
    }
    if (is_charged) {
        account->used += bytes;
    }
    return is_charged;
}

static void repay(Account *account, size_t bytes) {
    assert(bytes <= account->used);
    account->used -= bytes;
    budget_refund(account->budget, bytes);
}

static void *resize(Allocator *self, void *block, size_t old_size, size_t new_size) {
    Account *account = (Account *)self;
    Allocator *source = account->budget->source;
    size_t before = footprint(old_size);
    size_t after = footprint(new_size);
    if (after > before && !withdraw(account, after - before)) {
        return NULL;
    }
    void *resized = source->resize(source, block, old_size, new_size);
    bool done = resized || new_size == 0;
    if (done && after < before) {
        repay(account, before - after);
    } else if (!done && after > before) {
        repay(account, after - before);
    }
    return resized;
}

Account account_open(Budget *budget, Spending spending, size_t cap) {
    return (Account){.allocator = {resize}, .budget = budget, .cap = cap, .spending = spending};
}

size_t budget_executor_share(const Budget *budget) {
    return budget->limit / 4;
}

void budget_charge(Budget *budget, size_t bytes) {
    atomic_fetch_add(&budget->used, bytes);
}

void budget_refund(Budget *budget, size_t bytes) {
    atomic_fetch_sub(&budget->used, bytes);
}
