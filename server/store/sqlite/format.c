#include "server/store/sqlite/format.h"

#include <assert.h>
#include <endian.h>
#include <sqlite3.h>
#include <stdlib.h>

// An index on touched_at would cost every append more pages. So the index is on swept_at, a lower
// bound of it that only a search for idle executors brings up to date.
static const char RECORDS[] = "CREATE TABLE chunks ("
                              "position INTEGER PRIMARY KEY, "
                              "after_version INTEGER NOT NULL, "
                              "checksum INTEGER NOT NULL, "
                              "rows TEXT NOT NULL);"
                              "CREATE TABLE executors ("
                              "slot INTEGER PRIMARY KEY, "
                              "id TEXT NOT NULL, "
                              "incarnation INTEGER NOT NULL, "
                              "version INTEGER NOT NULL, "
                              "touched_at INTEGER NOT NULL, "
                              "swept_at INTEGER NOT NULL, "
                              "rules_version INTEGER NOT NULL, "
                              "creation_checksum INTEGER NOT NULL, "
                              "state_checksum INTEGER NOT NULL, "
                              "config TEXT NOT NULL, "
                              "summary TEXT NOT NULL, "
                              "tail_after_version INTEGER NOT NULL, "
                              "tail_checksum INTEGER NOT NULL, "
                              "tail TEXT NOT NULL);"
                              "CREATE UNIQUE INDEX executors_by_id ON executors (id);"
                              "CREATE INDEX executors_by_sweep ON executors (swept_at);";

static const char RECENT[] = "CREATE TABLE recent ("
                             "seq INTEGER PRIMARY KEY, "
                             "id TEXT NOT NULL, "
                             "incarnation INTEGER NOT NULL, "
                             "after_version INTEGER NOT NULL, "
                             "version INTEGER NOT NULL, "
                             "touched_at INTEGER NOT NULL, "
                             "checksum INTEGER NOT NULL, "
                             "summary TEXT NOT NULL, "
                             "rows TEXT NOT NULL);";

static const char *const ADDED_BY_VERSION[FORMAT_VERSION] = {RECORDS, RECENT};

char *format_statements(int from_version, int to_version) {
    assert(0 <= from_version && from_version < to_version && to_version <= FORMAT_VERSION);
    sqlite3_str *statements = sqlite3_str_new(NULL);
    for (int version = from_version; version < to_version; version++) {
        sqlite3_str_appendall(statements, ADDED_BY_VERSION[version]);
    }
    return sqlite3_str_finish(statements);
}

static const char ROW_END = '\x1e'; // ASCII's record separator

void format_add_row(Buffer *chunk, const StoredRow *row) {
    buffer_add_int(chunk, row->version);
    buffer_add(chunk, " ");
    buffer_add_int(chunk, row->hash);
    buffer_add(chunk, " ");
    buffer_add(chunk, row->commands);
    buffer_add_bytes(chunk, &ROW_END, 1);
}

bool format_take_row(char **text, StoredRow *row) {
    char *end = strchr(*text, ROW_END);
    if (!end) {
        return false;
    }
    *end = '\0';
    row->version = strtoll(*text, text, 10);
    row->hash = strtoll(*text, text, 10);
    const char *space = strchr(*text, ' ');
    row->commands = space ? space + 1 : end;
    *text = end + 1;
    return true;
}

// FNV-1a, taking a number in one piece.
static const uint64_t FNV_BASIS = 0xcbf29ce484222325;
static const uint64_t FNV_PRIME = 0x100000001b3;

static uint64_t mix_number(uint64_t sum, int64_t number) {
    return (sum ^ (uint64_t)number) * FNV_PRIME;
}

static uint64_t mix_text(uint64_t sum, const char *text) {
    for (; *text; text++) {
        sum = mix_number(sum, (unsigned char)*text);
    }
    return sum;
}

static uint64_t mix(int64_t first, int64_t second, const char *text) {
    return mix_text(mix_number(mix_number(FNV_BASIS, first), second), text);
}

int64_t format_creation_checksum(int64_t slot, int64_t rules_version, const char *config) {
    return (int64_t)mix(slot, rules_version, config);
}

int64_t format_state_checksum(Revision revision, const char *summary) {
    return (int64_t)mix_text(mix(revision.incarnation, revision.version, revision.id), summary);
}

int64_t format_chunk_checksum(int64_t checksum, const char *rows) {
    uint64_t sum = (uint64_t)checksum;
    for (int field = 0; *rows; rows++) {
        bool is_of_hash = field == 1 && (*rows == '-' || (*rows >= '0' && *rows <= '9'));
        sum = is_of_hash ? sum : mix_number(sum, (unsigned char)*rows);
        field = *rows == ROW_END ? 0 : field + (*rows == ' ');
    }
    return (int64_t)sum;
}

// Eight bytes at a time, as every small commit waits for this.
static uint64_t mix_words(uint64_t sum, const char *text) {
    for (size_t left = strlen(text); left >= sizeof sum; left -= sizeof sum, text += sizeof sum) {
        uint64_t word;
        memcpy(&word, text, sizeof word);
        sum = mix_number(sum, (int64_t)le64toh(word));
        sum ^= sum >> 32; // a product carries changes upwards only
    }
    return mix_text(sum, text);
}

int64_t format_append_checksum(int64_t seq, int64_t after_version, Revision reached,
                               const char *summary, const char *rows) {
    uint64_t sum = mix(reached.incarnation, reached.version, reached.id);
    sum = mix_number(mix_number(sum, seq), after_version);
    return (int64_t)mix_words(mix_words(sum, summary), rows);
}
