#include "server/store/sqlite/pending.h"

#include <assert.h>
#include <stdlib.h>

#include "server/store/sqlite/format.h"

enum { SEQ, ID, INCARNATION, AFTER_VERSION, LAST_VERSION, TOUCHED_AT, CHECKSUM, SUMMARY, ROWS };

// In the order of the records, so that a checkpoint visits each page once.
static int compare(const PendingEntry *a, const PendingEntry *b) {
    int64_t slots =
        format_first_slot(a->reached.incarnation) - format_first_slot(b->reached.incarnation);
    if (slots != 0) {
        return slots < 0 ? -1 : 1;
    }
    if (a->reached.incarnation != b->reached.incarnation) {
        return a->reached.incarnation < b->reached.incarnation ? -1 : 1;
    }
    return strcmp(a->reached.id, b->reached.id);
}

RB_GENERATE_INTERNAL(PendingTree, PendingEntry, tree, compare, __attribute__((unused)) static)

PendingEntry *pending_first(PendingAppends *pending) {
    return RB_MIN(PendingTree, &pending->by_slot);
}

PendingEntry *pending_find(PendingAppends *pending, Revision any) {
    return RB_FIND(PendingTree, &pending->by_slot, &(PendingEntry){.reached = any});
}

PendingEntry *pending_find_newer(PendingAppends *pending, Revision recorded) {
    PendingEntry *entry = pending_find(pending, recorded);
    return entry && entry->reached.version > recorded.version ? entry : NULL;
}

// A time in the future means that the clock was set back. That counts as old.
bool pending_needs_checkpoint(const PendingAppends *pending, int64_t now_millis) {
    int64_t since_millis = pending->first_touched_at_millis;
    bool is_old = since_millis <= now_millis - PENDING_MAX_MILLIS || since_millis > now_millis;
    return pending->first_seq != 0 && (is_old || pending->bytes >= PENDING_MAX_BYTES);
}

void pending_remove(PendingAppends *pending, PendingEntry *entry) {
    if (entry) {
        RB_REMOVE(PendingTree, &pending->by_slot, entry);
        free(entry->summary);
        free(entry->rows.items);
        free(entry);
    }
}

void pending_reset(PendingAppends *pending) {
    while (pending_first(pending)) {
        pending_remove(pending, pending_first(pending));
    }
    *pending = (PendingAppends){.last_seq = pending->last_seq};
}

// The entry that the append continues, or else a new one.
static PendingEntry *entry_for(PendingAppends *pending, const Append *append) {
    Revision before = {append->reached.id, append->reached.incarnation, append->after_version};
    PendingEntry *entry = pending_find(pending, before);
    if (entry && entry->reached.version == before.version) {
        return entry;
    }
    pending_remove(pending, entry);
    size_t id_size = strlen(before.id) + 1;
    entry = calloc(1, sizeof *entry + id_size);
    if (entry) {
        entry->reached = before;
        entry->reached.id = memcpy(entry->id, before.id, id_size);
        entry->after_version = before.version;
        RB_INSERT(PendingTree, &pending->by_slot, entry);
    }
    return entry;
}

static int add_to_memory(PendingAppends *pending, const Append *append, bool is_current) {
    Allocator allocator = allocator_system();
    size_t length = strlen(append->rows);
    PendingEntry *entry = entry_for(pending, append);
    if (!entry || !ARRAY_RESERVE(&allocator, entry->rows, length + 1)) {
        return SQLITE_NOMEM;
    }
    memcpy(entry->rows.items + entry->rows.count, append->rows, length + 1);
    entry->rows.count += length;
    entry->reached.version = append->reached.version;
    entry->touched_at_millis = append->touched_at_millis;
    entry->is_current = is_current;
    free(entry->summary);
    entry->summary = strdup(append->summary);

    pending->last_seq++;
    if (pending->first_seq == 0) {
        pending->first_seq = pending->last_seq;
        pending->first_touched_at_millis = append->touched_at_millis;
    }
    pending->bytes += length + strlen(append->summary);
    return entry->summary ? SQLITE_OK : SQLITE_NOMEM;
}

static int64_t checksum_of(const Append *append, int64_t seq) {
    return format_append_checksum(seq, append->after_version, append->reached, append->summary,
                                  append->rows);
}

int pending_append(PendingAppends *pending, SqlConnection *connection, const Append *append) {
    assert(append->summary && append->rows);
    int64_t seq = pending->last_seq + 1;
    int code = SQL_RUN(connection, "INSERT INTO recent VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                       {.number = seq}, {.text = append->reached.id},
                       {.number = append->reached.incarnation}, {.number = append->after_version},
                       {.number = append->reached.version}, {.number = append->touched_at_millis},
                       {.number = checksum_of(append, seq)}, {.text = append->summary},
                       {.text = append->rows});
    if (sql_failed(code)) {
        return code;
    }
    return add_to_memory(pending, append, true);
}

int pending_delete_rows(const PendingAppends *pending, SqlConnection *connection) {
    return pending->first_seq == 0 ? SQLITE_OK : sql_run(connection, "DELETE FROM recent", NULL, 0);
}

int pending_truncate(PendingAppends *pending, SqlConnection *connection) {
    int code = pending_delete_rows(pending, connection);
    pending_reset(pending);
    return code;
}

// The checksum includes the expected seq, so it also detects a missing row.
static int read_row(PendingAppends *pending, SqlConnection *connection) {
    Append append = {
        .reached = {sql_text(connection, ID), sql_number(connection, INCARNATION),
                    sql_number(connection, LAST_VERSION)},
        .after_version = sql_number(connection, AFTER_VERSION),
        .touched_at_millis = sql_number(connection, TOUCHED_AT),
        .summary = sql_text(connection, SUMMARY),
        .rows = sql_text(connection, ROWS),
    };
    bool is_intact =
        checksum_of(&append, pending->last_seq + 1) == sql_number(connection, CHECKSUM);
    if (!is_intact) {
        return SQLITE_CORRUPT;
    }
    return add_to_memory(pending, &append, false);
}

static int read_new_rows(PendingAppends *pending, SqlConnection *connection) {
    int code = SQL_RUN(connection, "SELECT * FROM recent WHERE seq > ? ORDER BY seq",
                       {.number = pending->last_seq});
    while (code == SQLITE_ROW) {
        code = read_row(pending, connection);
        if (sql_failed(code)) {
            return code;
        }
        code = sql_next(connection);
    }
    return code;
}

int pending_catch_up(PendingAppends *pending, SqlConnection *connection) {
    int code = sql_run(connection, "SELECT min(seq) FROM recent", NULL, 0);
    if (code != SQLITE_ROW) {
        return code;
    }
    int64_t first_seq = sql_number(connection, 0);
    if (first_seq != pending->first_seq) {
        pending_reset(pending);
        pending->last_seq = first_seq > 0 ? first_seq - 1 : pending->last_seq;
    }
    code = read_new_rows(pending, connection);
    if (sql_failed(code)) {
        pending_reset(pending);
    }
    return code;
}
