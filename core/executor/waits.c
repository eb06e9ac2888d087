#include "core/executor/waits.h"

#include <stdlib.h>

static bool reserve(Waits *waits, Allocator *allocator, size_t count) {
    if (waits->list.count + count > UINT32_MAX) {
        return false;
    }
    if (!ARRAY_RESERVE(allocator, waits->waiters, 1)) {
        return false;
    }
    if (!ARRAY_RESERVE(allocator, waits->list, count)) {
        return false;
    }
    return ARRAY_RESERVE(allocator, waits->last_wait, count);
}

static bool add_wait(Waits *waits, Allocator *allocator, const char *id) {
    uint32_t number = names_intern(&waits->ids, allocator, id);
    if (number == 0) {
        return false;
    }
    if (number > waits->last_wait.count) {
        ARRAY_PUSH(waits->last_wait, 0);
    }
    uint32_t *last = &waits->last_wait.items[number - 1];
    Wait wait = {names_text(&waits->ids, number), (uint32_t)waits->waiters.count, *last};
    ARRAY_PUSH(waits->list, wait);
    *last = (uint32_t)waits->list.count;
    return true;
}

Waiter *waits_add(Waits **place, Allocator *allocator, uint32_t task, const IdList *ids) {
    if (!*place) {
        *place = allocator_alloc(allocator, sizeof **place);
    }
    Waits *waits = *place;
    if (!waits || !reserve(waits, allocator, ids->count)) {
        return NULL;
    }
    Waiter *waiter = &waits->waiters.items[waits->waiters.count++];
    *waiter = (Waiter){.task = task,
                       .first_wait = (uint32_t)waits->list.count,
                       .wait_count = (uint32_t)ids->count,
                       .ids_before = (uint32_t)waits->last_wait.count};
    for (size_t i = 0; i < ids->count; i++) {
        if (!add_wait(waits, allocator, id_list_at(ids, i))) {
            return NULL;
        }
    }
    return waiter;
}

static void forget_last_waiter(Waits *waits, Allocator *allocator) {
    const Waiter *waiter = &waits->waiters.items[--waits->waiters.count];
    while (waits->list.count > waiter->first_wait) {
        const Wait *wait = &waits->list.items[--waits->list.count];
        waits->last_wait.items[names_find(&waits->ids, wait->id) - 1] = wait->previous;
    }
    waits->last_wait.count = waiter->ids_before;
    names_truncate(&waits->ids, allocator, waiter->ids_before);
}

static void destroy(Waits *waits, Allocator *allocator) {
    ARRAY_FREE(allocator, waits->waiters);
    ARRAY_FREE(allocator, waits->list);
    ARRAY_FREE(allocator, waits->last_wait);
    names_destroy(&waits->ids, allocator);
    allocator_free(allocator, waits, sizeof *waits);
}

void waits_truncate(Waits **place, Allocator *allocator, size_t task_count) {
    Waits *waits = *place;
    if (!waits) {
        return;
    }
    if (waits->waiters.count == 0 || waits->waiters.items[0].task > task_count) {
        destroy(waits, allocator);
        *place = NULL;
        return;
    }
    while (waits->waiters.items[waits->waiters.count - 1].task > task_count) {
        forget_last_waiter(waits, allocator);
    }
    ARRAY_TRIM(allocator, waits->waiters, waits->waiters.count);
    ARRAY_TRIM(allocator, waits->list, waits->list.count);
    ARRAY_TRIM(allocator, waits->last_wait, waits->last_wait.count);
}

static int compare_task(const void *task, const void *waiter) {
    uint32_t a = *(const uint32_t *)task;
    uint32_t b = ((const Waiter *)waiter)->task;
    return (a > b) - (a < b);
}

Waiter *waits_find_waiter(const Waits *waits, uint32_t task) {
    if (!waits) {
        return NULL;
    }
    return bsearch(&task, waits->waiters.items, waits->waiters.count, sizeof(Waiter), compare_task);
}

static const char *id_of_wait(const void *first, size_t index) {
    return ((const Wait *)first)[index].id;
}

IdList waits_ids(const Waits *waits, const Waiter *waiter) {
    if (!waiter) {
        return (IdList){0};
    }
    return (IdList){waiter->wait_count, &waits->list.items[waiter->first_wait], id_of_wait};
}

static const Wait *wait_numbered(const Waits *waits, uint32_t number) {
    return number != 0 ? &waits->list.items[number - 1] : NULL;
}

const Wait *waits_first_for(const Waits *waits, const char *id) {
    uint32_t number = names_find(&waits->ids, id);
    return number != 0 ? wait_numbered(waits, waits->last_wait.items[number - 1]) : NULL;
}

const Wait *waits_next(const Waits *waits, const Wait *wait) {
    return wait_numbered(waits, wait->previous);
}
