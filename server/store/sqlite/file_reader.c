#include "server/store/sqlite/file_reader.h"

#include <assert.h>

#include "api/base/buffer.h"
#include "server/store/sqlite/format.h"

enum { PAGE_BYTES = 16 << 10 };

#define SELECT_HEADS                                                                               \
    "SELECT id, slot, incarnation, version, rules_version, creation_checksum, state_checksum, "    \
    "config, summary, tail_after_version, tail_checksum, tail FROM executors "
enum {
    ID,
    SLOT,
    INCARNATION,
    HEAD_VERSION,
    RULES_VERSION,
    CREATION_CHECKSUM,
    STATE_CHECKSUM,
    CONFIG,
    SUMMARY,
    TAIL,
};
enum { CHUNK_AFTER_VERSION, CHUNK_CHECKSUM, CHUNK_ROWS }; // from TAIL, or the first column

// A head and some of its rows, copied out so that the connection is free during callbacks.
typedef struct {
    bool is_found;
    StoredHead head;
    int64_t known_version; // the reader has the rows up to here
    Buffer config;
    Buffer chunks;
} Page;

int file_reader_open(FileReader *file, const char *path, Health *health) {
    file->health = health;
    pthread_mutex_init(&file->mutex, NULL);
    int code = sql_open(&file->connection, path, SQLITE_OPEN_READONLY);
    // The query opens the log now, because later the process may have no free descriptor.
    if (sql_failed(code)) {
        return code;
    }
    return sql_script(&file->connection, "PRAGMA cache_size = -512; PRAGMA cell_size_check = ON;"
                                         "SELECT 1 FROM executors LIMIT 1");
}

void file_reader_close(FileReader *file) {
    pending_reset(&file->pending);
    sql_close(&file->connection);
    pthread_mutex_destroy(&file->mutex);
}

static int begin(FileReader *file) {
    pthread_mutex_lock(&file->mutex);
    int code = sql_run(&file->connection, "BEGIN", NULL, 0);
    if (sql_failed(code)) {
        return code;
    }
    return pending_catch_up(&file->pending, &file->connection);
}

static StoreStatus finish(FileReader *file, int code) {
    sql_end(&file->connection);
    pthread_mutex_unlock(&file->mutex);
    if (sql_failed(code)) {
        health_log_error(file->health, sqlite3_errstr(code));
        return STORE_FAILED;
    }
    return STORE_OK;
}

// Of the current row of SELECT_HEADS.
static Revision recorded_revision(SqlConnection *connection) {
    return (Revision){sql_text(connection, ID), sql_number(connection, INCARNATION),
                      sql_number(connection, HEAD_VERSION)};
}

// Takes the code of a step of SELECT_HEADS. Returns it, or SQLITE_CORRUPT if the row is damaged.
static int checked(SqlConnection *connection, int code) {
    if (code != SQLITE_ROW) {
        return code;
    }
    int64_t state =
        format_state_checksum(recorded_revision(connection), sql_text(connection, SUMMARY));
    int64_t creation = format_creation_checksum(sql_number(connection, SLOT),
                                                sql_number(connection, RULES_VERSION),
                                                sql_text(connection, CONFIG));
    bool is_intact = state == sql_number(connection, STATE_CHECKSUM) &&
                     creation == sql_number(connection, CREATION_CHECKSUM);
    return is_intact ? code : SQLITE_CORRUPT;
}

static int seek_from(SqlConnection *connection, const char *id) {
    return checked(connection,
                   SQL_RUN(connection, SELECT_HEADS "WHERE id >= ? ORDER BY id", {.text = id}));
}

// If a damaged key sends a search the wrong way, the search ends next to that key. So checking the
// rows on both sides proves that nothing was missed.
static int check_before(SqlConnection *connection, const char *id) {
    return checked(connection,
                   SQL_RUN(connection, SELECT_HEADS "WHERE id < ? ORDER BY id DESC", {.text = id}));
}

// Copies the chunk that begins at this column, if it is whole and leaves no gap after `version`.
static int copy_chunk(SqlConnection *connection, int column, int64_t slot, int64_t version,
                      Page *page) {
    int64_t after_version = sql_number(connection, column + CHUNK_AFTER_VERSION);
    const char *rows = sql_text(connection, column + CHUNK_ROWS);
    int64_t checksum = format_chunk_checksum(format_position(slot, after_version), rows);
    if (checksum != sql_number(connection, column + CHUNK_CHECKSUM) || after_version > version) {
        return SQLITE_CORRUPT;
    }
    buffer_add(&page->chunks, rows);
    return SQLITE_OK;
}

// The current row is the executor's. A page holds either its tail or chunks from before that.
static int copy_chunks(SqlConnection *connection, int64_t version, Page *page) {
    int64_t slot = sql_number(connection, SLOT);
    int64_t tail_after_version = sql_number(connection, TAIL + CHUNK_AFTER_VERSION);
    if (version >= tail_after_version) {
        return copy_chunk(connection, TAIL, slot, version, page);
    }
    int code = SQL_RUN(connection,
                       "SELECT after_version, checksum, rows, position FROM chunks "
                       "WHERE position > ? ORDER BY position",
                       {.number = format_position(slot, version)});
    for (; code == SQLITE_ROW; code = sql_next(connection)) {
        code = copy_chunk(connection, 0, slot, version, page);
        version = sql_number(connection, CHUNK_ROWS + 1) & FORMAT_MAX_VERSION;
        if (sql_failed(code) || version >= tail_after_version ||
            page->chunks.length >= PAGE_BYTES) {
            return code;
        }
    }
    if (sql_failed(code)) {
        return code;
    }
    return SQLITE_CORRUPT;
}

static int copy_pending_rows(const PendingEntry *entry, Page *page) {
    buffer_add(&page->chunks, entry->rows.items);
    return entry->after_version <= page->known_version ? SQLITE_OK : SQLITE_CORRUPT;
}

static int copy_page(FileReader *file, Revision known, Page *page) {
    SqlConnection *connection = &file->connection;
    int code = seek_from(connection, known.id);
    if (sql_failed(code)) {
        return code;
    }
    page->is_found = code == SQLITE_ROW && strcmp(sql_text(connection, ID), known.id) == 0;
    if (!page->is_found) {
        return check_before(connection, known.id);
    }
    Revision recorded = recorded_revision(connection);
    const PendingEntry *entry = pending_find_newer(&file->pending, recorded);
    page->head = (StoredHead){.incarnation = recorded.incarnation,
                              .version = entry ? entry->reached.version : recorded.version,
                              .rules_version = (int)sql_number(connection, RULES_VERSION)};
    page->config.length = page->chunks.length = 0;
    buffer_add(&page->config, sql_text(connection, CONFIG));
    page->known_version = known.incarnation == recorded.incarnation ? known.version : 0;
    if (page->known_version < recorded.version) {
        code = copy_chunks(connection, page->known_version, page);
    } else if (entry) {
        code = copy_pending_rows(entry, page);
    }
    page->head.config = buffer_string(&page->config);
    return page->head.config && buffer_string(&page->chunks) ? code : SQLITE_NOMEM;
}

static StoreStatus fetch(FileReader *file, Revision known, Page *page) {
    int code = begin(file);
    if (!sql_failed(code)) {
        code = copy_page(file, known, page);
    }
    StoreStatus status = finish(file, code);
    return status == STORE_OK && !page->is_found ? STORE_ABSENT : status;
}

// `reached` is how far the reader has come. A chunk can begin before that.
static StoreStatus deliver_rows(FileReader *file, Revision reached, Page *page,
                                StoreReader *reader) {
    int64_t last_version = page->head.version;
    while (reached.version < last_version) {
        StoredRow row;
        for (char *text = page->chunks.bytes; format_take_row(&text, &row);) {
            if (row.version <= reached.version) {
                continue;
            }
            reached.version = row.version;
            if (!reader->row(reader, &row) || reached.version >= last_version) {
                return STORE_OK;
            }
        }
        if (reached.version == page->known_version) {
            health_log_error(file->health, sqlite3_errstr(SQLITE_CORRUPT));
            return STORE_FAILED;
        }
        StoreStatus status = fetch(file, reached, page);
        if (status != STORE_OK) {
            return status;
        }
        if (page->head.incarnation != reached.incarnation) {
            return STORE_ABSENT;
        }
    }
    return STORE_OK;
}

StoreStatus file_reader_read(FileReader *file, Revision known, StoreReader *reader) {
    Allocator allocator = allocator_system();
    Page page = {.config = {.allocator = &allocator}, .chunks = {.allocator = &allocator}};
    StoreStatus status = fetch(file, known, &page);
    if (status == STORE_OK && reader->head(reader, &page.head)) {
        Revision reached = {known.id, page.head.incarnation, page.known_version};
        status = deliver_rows(file, reached, &page, reader);
    }
    buffer_free(&page.config);
    buffer_free(&page.chunks);
    return status;
}

static int visit_range(FileReader *file, IdRange range, StoreVisitor *visitor) {
    SqlConnection *connection = &file->connection;
    const char *start = strcmp(range.after, range.prefix) > 0 ? range.after : range.prefix;
    size_t prefix_length = strlen(range.prefix);
    int code = check_before(connection, start);
    if (sql_failed(code)) {
        return code;
    }
    code = seek_from(connection, start);
    for (size_t visited = 0; code == SQLITE_ROW && visited < range.limit;) {
        const char *id = sql_text(connection, ID);
        if (strncmp(id, range.prefix, prefix_length) != 0) {
            break;
        }
        if (strcmp(id, range.after) != 0) {
            const PendingEntry *entry =
                pending_find_newer(&file->pending, recorded_revision(connection));
            visitor->visit(visitor, id, entry ? entry->summary : sql_text(connection, SUMMARY));
            visited++;
        }
        code = checked(connection, sql_next(connection));
    }
    return code;
}

StoreStatus file_reader_list(FileReader *file, IdRange range, StoreVisitor *visitor) {
    assert(range.prefix && range.after);
    int code = begin(file);
    if (!sql_failed(code)) {
        code = visit_range(file, range, visitor);
    }
    return finish(file, code);
}
