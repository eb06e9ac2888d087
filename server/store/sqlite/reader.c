#include "server/store/sqlite/reader.h"

#include "api/base/text.h"
#include "server/store/sqlite/format.h"

enum { PAGE_ROWS = 256, PAGE_BYTES = 16 << 10 };

#define SELECT_HEADS                                                                               \
    "SELECT id, slot, incarnation, version, rules_version, creation_checksum, state_checksum, "    \
    "config, summary FROM executors "
enum {
    ID,
    SLOT,
    INCARNATION,
    HEAD_VERSION,
    RULES_VERSION,
    CREATION_CHECKSUM,
    STATE_CHECKSUM,
    CONFIG,
    SUMMARY
};

// A head and some of its rows, copied out so that the connection is free during callbacks.
typedef struct {
    bool is_found;
    StoredHead head;
    StoredRow rows[PAGE_ROWS];
    size_t row_count;
    Text strings; // the config and then each row's commands, each with its NUL
} Page;

int file_reader_open(FileReader *file, const char *path, Health *health) {
    file->health = health;
    pthread_mutex_init(&file->mutex, NULL);
    int code = sql_open(&file->connection, path, SQLITE_OPEN_READONLY);
    // The query opens the log now, while descriptors are sure to be left.
    return sql_failed(code) ? code
                            : sql_script(&file->connection,
                                         "PRAGMA cache_size = -512; PRAGMA cell_size_check = ON;"
                                         "SELECT 1 FROM executors LIMIT 1");
}

void file_reader_close(FileReader *file) {
    sql_close(&file->connection);
    pthread_mutex_destroy(&file->mutex);
}

static int begin(FileReader *file) {
    pthread_mutex_lock(&file->mutex);
    return sql_run(&file->connection, "BEGIN", NULL, 0);
}

static StoreStatus finish(FileReader *file, int code) {
    sql_end(&file->connection);
    pthread_mutex_unlock(&file->mutex);
    if (sql_failed(code)) {
        health_complain(file->health, sqlite3_errstr(code));
        return STORE_FAILED;
    }
    return STORE_OK;
}

// Passes on the code of a step of SELECT_HEADS, unless that has found a damaged row.
static int checked(SqlConnection *connection, int code) {
    if (code != SQLITE_ROW) {
        return code;
    }
    Revision revision = {sql_text(connection, ID), sql_number(connection, INCARNATION),
                         sql_number(connection, HEAD_VERSION)};
    int64_t state = format_state_checksum(revision, sql_text(connection, SUMMARY));
    int64_t creation = format_creation_checksum(sql_number(connection, SLOT),
                                                sql_number(connection, RULES_VERSION),
                                                sql_text(connection, CONFIG));
    bool is_whole = state == sql_number(connection, STATE_CHECKSUM) &&
                    creation == sql_number(connection, CREATION_CHECKSUM);
    return is_whole ? code : SQLITE_CORRUPT;
}

static int seek_from(SqlConnection *connection, const char *id) {
    return checked(connection,
                   SQL_RUN(connection, SELECT_HEADS "WHERE id >= ? ORDER BY id", {.text = id}));
}

// A search that a damaged key has misled ends next to that key. So to be sure that nothing was
// missed, check the rows on both sides.
static int check_before(SqlConnection *connection, const char *id) {
    return checked(connection,
                   SQL_RUN(connection, SELECT_HEADS "WHERE id < ? ORDER BY id DESC", {.text = id}));
}

static void keep(Page *page, const char *string) {
    text_add_bytes(&page->strings, string, strlen(string) + 1);
}

static bool is_full(const Page *page) {
    return page->row_count == PAGE_ROWS || page->strings.length >= PAGE_BYTES;
}

static int copy_rows(SqlConnection *connection, int64_t slot, int64_t version, Page *page) {
    int code = SQL_RUN(connection,
                       "SELECT position, after_version, hash, checksum, commands FROM commands "
                       "WHERE position > ? ORDER BY position",
                       {.number = format_position(slot, version)});
    for (; code == SQLITE_ROW; code = sql_next(connection)) {
        int64_t position = sql_number(connection, 0);
        int64_t after_version = sql_number(connection, 1);
        const char *commands = sql_text(connection, 4);
        if (format_row_checksum(position, after_version, commands) != sql_number(connection, 3) ||
            after_version > version || position <= format_position(slot, version) ||
            position > format_position(slot, page->head.version)) {
            return SQLITE_CORRUPT;
        }
        version = position & FORMAT_MAX_VERSION;
        page->rows[page->row_count++] = (StoredRow){version, sql_number(connection, 2), NULL};
        keep(page, commands);
        if (version == page->head.version || is_full(page)) {
            return SQLITE_OK;
        }
    }
    return sql_failed(code) ? code : SQLITE_CORRUPT;
}

static int copy_page(SqlConnection *connection, Revision known, Page *page) {
    int code = seek_from(connection, known.id);
    page->is_found = code == SQLITE_ROW && strcmp(sql_text(connection, ID), known.id) == 0;
    if (!page->is_found) {
        return sql_failed(code) ? code : check_before(connection, known.id);
    }
    page->head = (StoredHead){.incarnation = sql_number(connection, INCARNATION),
                              .version = sql_number(connection, HEAD_VERSION),
                              .rules_version = (int)sql_number(connection, RULES_VERSION)};
    page->row_count = 0;
    page->strings.length = 0;
    keep(page, sql_text(connection, CONFIG));
    int64_t version = known.incarnation == page->head.incarnation ? known.version : 0;
    if (version < page->head.version) {
        code = copy_rows(connection, sql_number(connection, SLOT), version, page);
    }
    return page->strings.failed ? SQLITE_NOMEM : code;
}

static StoreStatus fetch(FileReader *file, Revision known, Page *page) {
    int code = begin(file);
    StoreStatus status =
        finish(file, sql_failed(code) ? code : copy_page(&file->connection, known, page));
    if (status != STORE_OK || !page->is_found) {
        return status == STORE_OK ? STORE_ABSENT : status;
    }
    const char *string = page->strings.bytes;
    page->head.config = string;
    for (size_t i = 0; i < page->row_count; i++) {
        string += strlen(string) + 1;
        page->rows[i].commands = string;
    }
    return STORE_OK;
}

static StoreStatus deliver_rows(FileReader *file, const char *id, Page *page, StoreReader *reader) {
    Revision reached = {id, page->head.incarnation, 0};
    int64_t last_version = page->head.version;
    while (page->row_count > 0) {
        for (size_t i = 0; i < page->row_count; i++) {
            reached.version = page->rows[i].version;
            if (!reader->row(reader, &page->rows[i]) || reached.version == last_version) {
                return STORE_OK;
            }
        }
        StoreStatus status = fetch(file, reached, page);
        if (status != STORE_OK || page->head.incarnation != reached.incarnation) {
            return status == STORE_OK ? STORE_ABSENT : status;
        }
    }
    return STORE_OK;
}

StoreStatus file_reader_read(FileReader *file, Revision known, StoreReader *reader) {
    Allocator allocator = system_allocator();
    Page page = {.strings = {.allocator = &allocator}};
    StoreStatus status = fetch(file, known, &page);
    if (status == STORE_OK && reader->head(reader, &page.head)) {
        status = deliver_rows(file, known.id, &page, reader);
    }
    text_clear(&page.strings);
    return status;
}

static int visit_range(SqlConnection *connection, IdRange range, StoreVisitor *visitor) {
    const char *start = strcmp(range.after, range.prefix) > 0 ? range.after : range.prefix;
    size_t prefix_length = strlen(range.prefix);
    int code = check_before(connection, start);
    code = sql_failed(code) ? code : seek_from(connection, start);
    for (size_t visited = 0; code == SQLITE_ROW && visited < range.limit;) {
        const char *id = sql_text(connection, ID);
        if (strncmp(id, range.prefix, prefix_length) != 0) {
            break;
        }
        if (strcmp(id, range.after) != 0) {
            visitor->visit(visitor, id, sql_text(connection, SUMMARY));
            visited++;
        }
        code = checked(connection, sql_next(connection));
    }
    return code;
}

StoreStatus file_reader_list(FileReader *file, IdRange range, StoreVisitor *visitor) {
    int code = begin(file);
    return finish(file, sql_failed(code) ? code : visit_range(&file->connection, range, visitor));
}
