#include "server/store/postgres/statement.h"

#include <inttypes.h>
#include <stdio.h>

// Every request begins with this one, so it is kept plain. The epoch differs after a restart, on
// another replica, and for restored tables: wherever commits may have been lost.
const char STATEMENT_HEAD[] =
    "SELECT incarnation, version, rules_version, config,"
    "  (date_part('epoch', pg_postmaster_start_time()) * 1e6)::bigint + tableoid::bigint "
    "FROM steppool_executors WHERE id = $1";

const char STATEMENT_LOCK[] = "SELECT FROM steppool_executors WHERE id = $1 FOR NO KEY UPDATE";

// A page ends after 256 rows, or with the row that takes it past 16 KiB.
const char STATEMENT_PAGE[] =
    "SELECT page.version, hash, commands FROM steppool_executors head LEFT JOIN LATERAL ("
    "  SELECT version, hash, commands, sum(octet_length(commands)) OVER ("
    "    ORDER BY version ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before"
    "  FROM steppool_commands WHERE slot = head.slot AND version > $3 ORDER BY version LIMIT 256"
    ") page ON coalesce(bytes_before, 0) < 16384 "
    "WHERE id = $1 AND incarnation = $2 ORDER BY page.version";

#define INSERT_ROWS                                                                                \
    "added AS ("                                                                                   \
    "  INSERT INTO steppool_commands SELECT slot, rows.*"                                          \
    "  FROM head, unnest($6::bigint[], $7::bigint[], $8::text[]) rows) "

const char STATEMENT_APPEND[] =
    "WITH head AS ("
    "  UPDATE steppool_executors SET version = $4, summary = $5, touched_at = now()"
    "  WHERE id = $1 AND incarnation = $2 AND version = $3 RETURNING slot), " INSERT_ROWS
    "SELECT CASE WHEN EXISTS (TABLE head) THEN 'ok' ELSE 'conflict' END";

const char STATEMENT_CREATE[] =
    "WITH room AS (SELECT executors < $11 AS is_left FROM steppool_store FOR UPDATE), "
    "head AS ("
    "  INSERT INTO steppool_executors"
    "    (id, incarnation, version, summary, config, rules_version, touched_at)"
    "  SELECT $1, $2, greatest($3::bigint, $4), $5, $9, $10, now() FROM room WHERE is_left"
    "  ON CONFLICT DO NOTHING RETURNING slot), "
    "counted AS ("
    "  UPDATE steppool_store SET executors = executors + 1 WHERE EXISTS (TABLE head)), " INSERT_ROWS
    "SELECT CASE WHEN EXISTS (TABLE head) THEN 'ok'"
    "  WHEN is_left OR EXISTS (SELECT FROM steppool_executors WHERE id = $1) THEN 'conflict'"
    "  ELSE 'full' END FROM room";

// The subquery runs first, and takes the lock only if there is something to remove.
#define REMOVE_WHERE(condition)                                                                    \
    "WITH gone AS ("                                                                               \
    "  DELETE FROM steppool_executors WHERE " condition " AND ("                                   \
    "    SELECT true FROM steppool_store"                                                          \
    "    WHERE EXISTS (SELECT FROM steppool_executors WHERE " condition ") FOR UPDATE)"            \
    "  RETURNING id, slot), "                                                                      \
    "noted AS (INSERT INTO steppool_removed SELECT slot FROM gone), "                              \
    "counted AS ("                                                                                 \
    "  UPDATE steppool_store SET executors = executors - (SELECT count(*) FROM gone)"              \
    "  WHERE EXISTS (TABLE gone)) "                                                                \
    "SELECT id FROM gone ORDER BY id"

// Ids are ASCII.
#define HAS_PREFIX "id >= $1 AND id < $1 || chr(127)"

const char STATEMENT_REMOVE[] = REMOVE_WHERE("id = $1 AND incarnation = $2 AND version = $3");
const char STATEMENT_REMOVE_PREFIX[] = REMOVE_WHERE(HAS_PREFIX);

// Too many at once would run out of time, in every sweep.
#define IS_IDLE "now() - touched_at >= $1 * interval '1 millisecond'"
const char STATEMENT_REMOVE_IDLE[] =
    REMOVE_WHERE(IS_IDLE " AND id = ANY (ARRAY(SELECT id FROM steppool_executors WHERE " IS_IDLE
                         " LIMIT 50000))");

const char STATEMENT_LIST[] = "SELECT id, summary FROM steppool_executors "
                              "WHERE " HAS_PREFIX " AND id > $2 ORDER BY id LIMIT $3";

const char STATEMENT_COUNT[] = "SELECT executors FROM steppool_store";

// Waiting for a locked row could deadlock, and whoever holds it is touching or removing it anyway.
const char STATEMENT_TOUCH[] =
    "UPDATE steppool_executors SET touched_at = now() WHERE id = ANY (ARRAY("
    "  SELECT id FROM steppool_executors WHERE id = ANY ($1) FOR UPDATE SKIP LOCKED))";

const char STATEMENT_SWEEP[] =
    "WITH slots AS (SELECT slot FROM steppool_removed LIMIT 500 FOR UPDATE SKIP LOCKED), "
    "swept AS ("
    "  DELETE FROM steppool_commands WHERE ctid = ANY (ARRAY("
    "    SELECT left_over.ctid FROM slots, LATERAL ("
    "      SELECT ctid FROM steppool_commands WHERE slot = slots.slot ORDER BY version LIMIT 2000"
    "    ) left_over LIMIT 2000)) RETURNING 1), "
    "finished AS ("
    "  DELETE FROM steppool_removed"
    "  WHERE slot = ANY (ARRAY(TABLE slots)) AND (SELECT count(*) FROM swept) < 2000 RETURNING 1) "
    "SELECT (SELECT count(*) FROM swept) + (SELECT count(*) FROM finished)";

const char STATEMENT_TRY_WRITE[] = "UPDATE steppool_store SET executors = executors";

const char *statement_decimal(char buffer[DECIMAL_SIZE], int64_t number) {
    snprintf(buffer, DECIMAL_SIZE, "%" PRId64, number);
    return buffer;
}

void statement_array_add(Buffer *array, const char *element) {
    buffer_add(array, array->length == 0 ? "{\"" : ",\"");
    for (; *element; element++) {
        if (*element == '"' || *element == '\\') {
            buffer_add(array, "\\");
        }
        buffer_add_bytes(array, element, 1);
    }
    buffer_add(array, "\"");
}

const char *statement_array_end(Buffer *array) {
    buffer_add(array, array->length == 0 ? "{}" : "}");
    return buffer_string(array);
}
