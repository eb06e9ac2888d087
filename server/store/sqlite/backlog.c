#include "server/store/sqlite/backlog.h"

#include <stdlib.h>

#include "server/store/sqlite/format.h"

enum { SEQ, ID, INCARNATION, AFTER_VERSION, LAST_VERSION, TOUCHED_AT, CHECKSUM, SUMMARY, ROWS };

// In the order of the records, so that a fold visits each page once.
static int compare(const Arrears *a, const Arrears *b) {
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

RB_GENERATE_INTERNAL(ArrearsTree, Arrears, tree, compare, __attribute__((unused)) static)

Arrears *backlog_first(Backlog *backlog) {
    return RB_MIN(ArrearsTree, &backlog->by_slot);
}

Arrears *backlog_find(Backlog *backlog, Revision any) {
    return RB_FIND(ArrearsTree, &backlog->by_slot, &(Arrears){.reached = any});
}

Arrears *backlog_beyond(Backlog *backlog, Revision recorded) {
    Arrears *arrears = backlog_find(backlog, recorded);
    return arrears && arrears->reached.version > recorded.version ? arrears : NULL;
}

// One from the future was written before the clock was set back.
bool backlog_is_due(const Backlog *backlog, int64_t now_millis) {
    int64_t since_millis = backlog->first_touched_at_millis;
    bool is_old = since_millis <= now_millis - BACKLOG_MAX_MILLIS || since_millis > now_millis;
    return backlog->first_seq != 0 && (is_old || backlog->bytes >= BACKLOG_MAX_BYTES);
}

void backlog_drop(Backlog *backlog, Arrears *arrears) {
    if (arrears) {
        RB_REMOVE(ArrearsTree, &backlog->by_slot, arrears);
        free(arrears->summary);
        free(arrears->rows.items);
        free(arrears);
    }
}

void backlog_forget(Backlog *backlog) {
    while (backlog_first(backlog)) {
        backlog_drop(backlog, backlog_first(backlog));
    }
    *backlog = (Backlog){.last_seq = backlog->last_seq};
}

// The arrears that the append continues, or else new ones.
static Arrears *arrears_for(Backlog *backlog, const Append *append) {
    Revision before = {append->reached.id, append->reached.incarnation, append->after_version};
    Arrears *arrears = backlog_find(backlog, before);
    if (arrears && arrears->reached.version == before.version) {
        return arrears;
    }
    backlog_drop(backlog, arrears);
    size_t id_size = strlen(before.id) + 1;
    arrears = calloc(1, sizeof *arrears + id_size);
    if (arrears) {
        arrears->reached = before;
        arrears->reached.id = memcpy(arrears->id, before.id, id_size);
        arrears->after_version = before.version;
        RB_INSERT(ArrearsTree, &backlog->by_slot, arrears);
    }
    return arrears;
}

static int remember(Backlog *backlog, const Append *append, bool is_current) {
    Allocator allocator = allocator_system();
    size_t length = strlen(append->rows);
    Arrears *arrears = arrears_for(backlog, append);
    if (!arrears || !ARRAY_RESERVE(&allocator, arrears->rows, length + 1)) {
        return SQLITE_NOMEM;
    }
    memcpy(arrears->rows.items + arrears->rows.count, append->rows, length + 1);
    arrears->rows.count += length;
    arrears->reached.version = append->reached.version;
    arrears->touched_at_millis = append->touched_at_millis;
    arrears->is_current = is_current;
    free(arrears->summary);
    arrears->summary = strdup(append->summary);

    backlog->last_seq++;
    if (backlog->first_seq == 0) {
        backlog->first_seq = backlog->last_seq;
        backlog->first_touched_at_millis = append->touched_at_millis;
    }
    backlog->bytes += length + strlen(append->summary);
    return arrears->summary ? SQLITE_OK : SQLITE_NOMEM;
}

static int64_t checksum_of(const Append *append, int64_t seq) {
    return format_append_checksum(seq, append->after_version, append->reached, append->summary,
                                  append->rows);
}

int backlog_append(Backlog *backlog, SqlConnection *connection, const Append *append) {
    int64_t seq = backlog->last_seq + 1;
    int code = SQL_RUN(connection, "INSERT INTO recent VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                       {.number = seq}, {.text = append->reached.id},
                       {.number = append->reached.incarnation}, {.number = append->after_version},
                       {.number = append->reached.version}, {.number = append->touched_at_millis},
                       {.number = checksum_of(append, seq)}, {.text = append->summary},
                       {.text = append->rows});
    return sql_failed(code) ? code : remember(backlog, append, true);
}

int backlog_truncate(Backlog *backlog, SqlConnection *connection) {
    bool has_rows = backlog->first_seq != 0;
    backlog_forget(backlog);
    return has_rows ? sql_run(connection, "DELETE FROM recent", NULL, 0) : SQLITE_OK;
}

// The checksum is for the next seq, so a missing row shows as a damaged one does.
static int read_row(Backlog *backlog, SqlConnection *connection) {
    Append append = {
        .reached = {sql_text(connection, ID), sql_number(connection, INCARNATION),
                    sql_number(connection, LAST_VERSION)},
        .after_version = sql_number(connection, AFTER_VERSION),
        .touched_at_millis = sql_number(connection, TOUCHED_AT),
        .summary = sql_text(connection, SUMMARY),
        .rows = sql_text(connection, ROWS),
    };
    bool is_whole = checksum_of(&append, backlog->last_seq + 1) == sql_number(connection, CHECKSUM);
    return is_whole ? remember(backlog, &append, false) : SQLITE_CORRUPT;
}

static int read_new_rows(Backlog *backlog, SqlConnection *connection) {
    int code = SQL_RUN(connection, "SELECT * FROM recent WHERE seq > ? ORDER BY seq",
                       {.number = backlog->last_seq});
    while (code == SQLITE_ROW) {
        code = read_row(backlog, connection);
        code = sql_failed(code) ? code : sql_next(connection);
    }
    return code;
}

int backlog_catch_up(Backlog *backlog, SqlConnection *connection) {
    int code = sql_run(connection, "SELECT min(seq) FROM recent", NULL, 0);
    if (code != SQLITE_ROW) {
        return code;
    }
    int64_t first_seq = sql_number(connection, 0);
    if (first_seq != backlog->first_seq) {
        backlog_forget(backlog);
        backlog->last_seq = first_seq > 0 ? first_seq - 1 : backlog->last_seq;
    }
    code = read_new_rows(backlog, connection);
    if (sql_failed(code)) {
        backlog_forget(backlog);
    }
    return code;
}
