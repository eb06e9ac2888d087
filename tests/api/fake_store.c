#include "tests/api/fake_store.h"

#include <stdlib.h>
#include <string.h>

FakeRecord *fake_store_find(FakeStore *fake, const char *id) {
    for (size_t i = 0; i < fake->count; i++) {
        if (strcmp(fake->records[i].revision.id, id) == 0) {
            return &fake->records[i];
        }
    }
    return NULL;
}

static FakeRecord *insert(FakeStore *fake, const StoreWrite *write) {
    FakeRecord *record = &fake->records[fake->count++];
    for (; record > fake->records && strcmp(record[-1].revision.id, write->expected.id) > 0;
         record--) {
        record[0] = record[-1];
    }
    *record = (FakeRecord){write->expected, write->rules_version, .config = strdup(write->config)};
    record->revision.id = strdup(write->expected.id);
    return record;
}

static void append(FakeRecord *record, const StoreWrite *write) {
    free(record->summary);
    record->summary = strdup(write->summary);
    for (const StoredRow *row = write->rows; row < write->rows + write->row_count; row++) {
        record->rows = reallocarray(record->rows, record->row_count + 1, sizeof *row);
        record->rows[record->row_count++] =
            (StoredRow){row->version, row->hash, strdup(row->commands)};
        record->revision.version = row->version;
    }
}

static void erase(FakeStore *fake, FakeRecord *record) {
    for (size_t i = 0; i < record->row_count; i++) {
        free((void *)record->rows[i].commands);
    }
    free(record->rows);
    free(record->config);
    free(record->summary);
    free((void *)record->revision.id);
    size_t later = (size_t)(&fake->records[--fake->count] - record);
    memmove(record, record + 1, later * sizeof *record);
}

static bool is_at(const FakeRecord *record, Revision expected) {
    return record && record->revision.incarnation == expected.incarnation &&
           record->revision.version == expected.version;
}

static bool has_prefix(const FakeRecord *record, const char *prefix) {
    return strncmp(record->revision.id, prefix, strlen(prefix)) == 0;
}

// Returns whether the change is to be made, and sets what is reported if it can be.
static bool begin_change(FakeStore *fake, StoreStatus *status) {
    static const StoreStatus REPORTED[] = {
        [INJECT_NOTHING] = STORE_OK,
        [INJECT_FAILURE] = STORE_FAILED,
        [INJECT_UNKNOWN_AND_LOST] = STORE_UNKNOWN,
        [INJECT_UNKNOWN_AND_KEPT] = STORE_UNKNOWN,
        [INJECT_CONFLICT] = STORE_CONFLICT,
    };
    if (fake->before_change) {
        fake->before_change(fake);
    }
    Injection injection = fake->injection;
    fake->injection = INJECT_NOTHING;
    fake->store.commits++;
    *status = REPORTED[injection];
    return injection == INJECT_NOTHING || injection == INJECT_UNKNOWN_AND_KEPT;
}

static StoreStatus read_executor(Store *store, Revision known, StoreReader *reader) {
    FakeStore *fake = (FakeStore *)store;
    const FakeRecord *record = fake_store_find(fake, known.id);
    if (fake->fails_reads || !record) {
        return fake->fails_reads ? STORE_FAILED : STORE_ABSENT;
    }
    Revision stored = record->revision;
    StoredHead head = {stored.incarnation, stored.version, record->rules_version,
                       .config = record->config};
    int64_t after = known.incarnation == stored.incarnation ? known.version : 0;
    bool goes_on = reader->head(reader, &head);
    for (size_t i = 0; goes_on && i < record->row_count; i++) {
        goes_on = record->rows[i].version <= after || reader->row(reader, &record->rows[i]);
    }
    return STORE_OK;
}

static StoreStatus write_executor(Store *store, const StoreWrite *write) {
    FakeStore *fake = (FakeStore *)store;
    StoreStatus status;
    if (!begin_change(fake, &status)) {
        return status;
    }
    FakeRecord *record = fake_store_find(fake, write->expected.id);
    if (write->config ? record != NULL : !is_at(record, write->expected)) {
        return STORE_CONFLICT;
    }
    if (!record &&
        (fake->count == FAKE_STORE_ROOM || (int64_t)fake->count >= write->max_executors)) {
        return STORE_FULL;
    }
    append(record ? record : insert(fake, write), write);
    return status;
}

static bool begin_write(Store *store, PendingWrite *pending) {
    ((FakeStore *)store)->pending = pending;
    return true;
}

void fake_store_defer_writes(FakeStore *fake) {
    fake->store.begin_write = begin_write;
}

void fake_store_finish_write(FakeStore *fake) {
    PendingWrite *pending = fake->pending;
    fake->pending = NULL;
    pending->done(pending, write_executor(&fake->store, &pending->write));
}

static StoreStatus remove_executor(Store *store, Revision expected) {
    FakeStore *fake = (FakeStore *)store;
    StoreStatus status;
    if (!begin_change(fake, &status)) {
        return status;
    }
    FakeRecord *record = fake_store_find(fake, expected.id);
    if (!is_at(record, expected)) {
        return STORE_CONFLICT;
    }
    erase(fake, record);
    return status;
}

static StoreStatus remove_prefix(Store *store, const char *prefix, StoreVisitor *removed) {
    FakeStore *fake = (FakeStore *)store;
    StoreStatus status;
    for (size_t i = begin_change(fake, &status) ? fake->count : 0; i-- > 0;) {
        if (has_prefix(&fake->records[i], prefix)) {
            removed->visit(removed, fake->records[i].revision.id, NULL);
            erase(fake, &fake->records[i]);
        }
    }
    return status;
}

static StoreStatus list(Store *store, IdRange range, StoreVisitor *visitor) {
    FakeStore *fake = (FakeStore *)store;
    for (size_t i = 0; !fake->fails_reads && i < fake->count && range.limit > 0; i++) {
        const FakeRecord *record = &fake->records[i];
        if (has_prefix(record, range.prefix) && strcmp(record->revision.id, range.after) > 0) {
            visitor->visit(visitor, record->revision.id, record->summary);
            range.limit--;
        }
    }
    return fake->fails_reads ? STORE_FAILED : STORE_OK;
}

static StoreStatus count_executors(Store *store, int64_t *count) {
    *count = (int64_t)((FakeStore *)store)->count;
    return STORE_OK;
}

static bool is_healthy(Store *store) {
    return !((FakeStore *)store)->fails_reads;
}

// What only housekeeping and the server call is left out.
void fake_store_init(FakeStore *fake, bool is_shared) {
    *fake = (FakeStore){.store = {
                            .is_shared = is_shared,
                            .read = read_executor,
                            .write = write_executor,
                            .remove = remove_executor,
                            .remove_prefix = remove_prefix,
                            .list = list,
                            .count = count_executors,
                            .is_healthy = is_healthy,
                        }};
}

void fake_store_destroy(FakeStore *fake) {
    while (fake->count > 0) {
        erase(fake, &fake->records[fake->count - 1]);
    }
}
