#include "api/base/budget.h"

#include <assert.h>
#include <stdint.h>

// What glibc's malloc really takes: a size word, rounded up to 16 bytes.
static size_t footprint(size_t size) {
    return size == 0 ? 0 : (size + sizeof(size_t) + 15) & ~(size_t)15;
}

size_t budget_ceiling(const Budget *budget, Spending spending) {
    static const size_t SIXTEENTHS[] = {
        [SPEND_ON_GROWTH] = 11, [SPEND_ON_EXECUTORS] = 12, [SPEND_ON_READING] = 15};
    return spending == SPEND_REGARDLESS ? SIZE_MAX : budget->limit / 16 * SIXTEENTHS[spending];
}

static size_t ceiling_for(const Account *account, size_t new_used) {
    if (account->spending == SPEND_REGARDLESS || new_used <= account->free_bytes) {
        return SIZE_MAX;
    }
    return new_used > account->cap ? 0 : budget_ceiling(account->budget, account->spending);
}

static bool withdraw(Account *account, size_t bytes) {
    size_t ceiling = ceiling_for(account, account->used + bytes);
    size_t used = atomic_load(&account->budget->used);
    do {
        if (used + bytes > ceiling) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&account->budget->used, &used, used + bytes));
    account->used += bytes;
    return true;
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
