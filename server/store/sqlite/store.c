#include "server/store/sqlite/store.h"

#include <inttypes.h>
#include <stdlib.h>

#include "server/log.h"
#include "server/store/sqlite/committer.h"
#include "server/store/sqlite/file_reader.h"

typedef struct {
    Store store;
    Health health;
    DataFile file;
    FileWriter writer;
    FileReader reader;
    Committer committer;
} SqliteStore;

static SqliteStore *sqlite_of(Store *store) {
    return (SqliteStore *)store;
}

static StoreStatus submit(Store *store, Change change) {
    return committer_submit(&sqlite_of(store)->committer, &change);
}

static StoreStatus submit_removal(Store *store, Change change, StoreVisitor *removed) {
    Allocator allocator = allocator_system();
    Buffer *ids = &change.removed_ids;
    ids->allocator = &allocator;
    StoreStatus status = committer_submit(&sqlite_of(store)->committer, &change);
    for (size_t at = 0; status == STORE_OK && at < ids->length; at += strlen(ids->bytes + at) + 1) {
        removed->visit(removed, ids->bytes + at, NULL);
    }
    buffer_free(ids);
    return status;
}

static StoreStatus read_executor(Store *store, Revision known, StoreReader *reader) {
    return file_reader_read(&sqlite_of(store)->reader, known, reader);
}

static StoreStatus write_executor(Store *store, const StoreWrite *write) {
    return submit(store, (Change){.apply = change_write, .write = write});
}

static void finish_write(Change *change) {
    PendingWrite *pending = change->context;
    StoreStatus status = change->status;
    free(change);
    pending->done(pending, status);
}

static bool begin_write(Store *store, PendingWrite *pending) {
    Change *change = malloc(sizeof *change);
    if (!change) {
        return false;
    }
    *change = (Change){
        .apply = change_write, .write = &pending->write, .done = finish_write, .context = pending};
    committer_begin(&sqlite_of(store)->committer, change);
    return true;
}

static StoreStatus remove_executor(Store *store, Revision expected) {
    return submit(store, (Change){.apply = change_remove, .expected = expected});
}

static StoreStatus remove_prefix(Store *store, const char *prefix, StoreVisitor *removed) {
    return submit_removal(store, (Change){.apply = change_remove_prefix, .prefix = prefix},
                          removed);
}

static StoreStatus list(Store *store, IdRange range, StoreVisitor *visitor) {
    return file_reader_list(&sqlite_of(store)->reader, range, visitor);
}

static StoreStatus count_executors(Store *store, int64_t *count) {
    *count = sqlite_of(store)->writer.executors;
    return STORE_OK;
}

static StoreStatus touch(Store *store, const char *const *ids, size_t count) {
    return submit(store, (Change){.apply = change_touch, .touched = {ids, count}});
}

static StoreStatus remove_idle(Store *store, int64_t idle_millis, StoreVisitor *removed) {
    return submit_removal(store, (Change){.apply = change_remove_idle, .idle_millis = idle_millis},
                          removed);
}

static void probe(Store *store) {
    file_writer_probe(&sqlite_of(store)->writer);
}

static bool is_healthy(Store *store) {
    return !sqlite_of(store)->health.has_failed;
}

// The last connection to close moves SQLite's log into the file, which only the writer's can do.
static void close_store(Store *store) {
    SqliteStore *self = sqlite_of(store);
    committer_stop(&self->committer);
    file_writer_checkpoint_all(&self->writer); // so that later damage affects one executor only
    file_reader_close(&self->reader);
    file_writer_close(&self->writer);
    if (data_file_log_bytes(&self->file) > 0) {
        log_error("KEEP %s: it holds acknowledged changes that could not be moved into the data "
                  "file, because the disk is full or failing, or another program has the file "
                  "open. Move or copy the two files only together",
                  self->file.log_path);
    }
    data_file_release(&self->file);
    free(self);
}

static const char *open_connections(SqliteStore *self) {
    int code = file_writer_open(&self->writer, &self->file, &self->health, &self->store.commits);
    if (!sql_failed(code)) {
        code = file_reader_open(&self->reader, self->file.path, &self->health);
        if (!sql_failed(code) && committer_start(&self->committer, &self->writer)) {
            return NULL;
        }
        file_reader_close(&self->reader);
    }
    file_writer_close(&self->writer);
    data_file_release(&self->file);
    return sql_failed(code) ? sqlite3_errstr(code) : "the system has no thread to spare";
}

Store *sqlite_store_open(const char *path) {
    SqliteStore *self = calloc(1, sizeof *self);
    const char *refusal = self ? data_file_claim(&self->file, path) : "there is no memory";
    if (!refusal) {
        refusal = open_connections(self);
    }
    if (refusal) {
        log_error("cannot use the data file %s: %s", path, refusal);
        free(self);
        return NULL;
    }
    self->store = (Store){.read = read_executor,
                          .write = write_executor,
                          .begin_write = begin_write,
                          .remove = remove_executor,
                          .remove_prefix = remove_prefix,
                          .list = list,
                          .count = count_executors,
                          .touch = touch,
                          .remove_idle = remove_idle,
                          .probe = probe,
                          .is_healthy = is_healthy,
                          .close = close_store};
    log_info("keeping executors in %s, which holds %" PRId64, self->file.path,
             (int64_t)self->writer.executors);
    return &self->store;
}
