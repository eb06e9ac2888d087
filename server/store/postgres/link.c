#include "server/store/postgres/link.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/base/clock.h"

static const int64_t ANSWER_MICROS = 4 * MICROS_PER_SECOND;

// The database gives up before we do, because then we know that nothing was changed. A plan that
// was made while the tables were small must still use the indexes.
static const char SETTINGS[] =
    "SET statement_timeout = '3s'; SET default_transaction_isolation = 'read committed';"
    "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off;"
    "SELECT set_config('synchronous_commit', 'on', false) "
    "WHERE current_setting('synchronous_commit') = 'off'";

static void explain(Answer *answer, AnswerKind kind, const char *message) {
    answer->kind = kind;
    snprintf(answer->reason, sizeof answer->reason, "%.*s", (int)strcspn(message, "\n"), message);
}

static bool lose(Link *link, Answer *answer) {
    explain(answer, ANSWER_LOST, PQerrorMessage(link->connection));
    return false;
}

// Sends what is buffered and takes in what arrives, until PQgetResult will not block.
static bool await_result(Link *link, int64_t deadline_micros, Answer *answer) {
    for (;;) {
        int unsent = PQflush(link->connection);
        if (unsent < 0) {
            return lose(link, answer);
        }
        if (!PQisBusy(link->connection)) {
            return true;
        }
        struct pollfd socket = {PQsocket(link->connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        int64_t left_millis = (deadline_micros - monotonic_micros()) / MICROS_PER_MILLI;
        int ready = poll(&socket, 1, left_millis > 0 ? (int)left_millis : 0);
        if (ready == 0) {
            explain(answer, ANSWER_TIMED_OUT, "the database does not answer");
            return false;
        }
        if ((ready < 0 && errno != EINTR) || !PQconsumeInput(link->connection)) {
            return lose(link, answer);
        }
    }
}

// Only a plain ERROR means a rollback. A FATAL one can follow a commit, as can one of libpq's own.
static void note_error(Answer *answer, const PGresult *result) {
    const char *severity = PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED);
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    bool is_rollback = state && severity && strcmp(severity, "ERROR") == 0;
    explain(answer, is_rollback ? ANSWER_ERROR : ANSWER_LOST, PQresultErrorMessage(result));
    snprintf(answer->state, sizeof answer->state, "%s", state ? state : "");
}

// The commit comes after a statement's rows, so they count only once the database is ready again.
static Answer collect(Link *link, bool is_sent) {
    Answer answer = {.kind = ANSWER_OK};
    int64_t deadline_micros = monotonic_micros() + ANSWER_MICROS;
    bool is_rolled_back = false;
    PGresult *result;
    if (!is_sent) {
        lose(link, &answer);
    }
    while (answer.kind <= ANSWER_ERROR && await_result(link, deadline_micros, &answer) &&
           (result = PQgetResult(link->connection))) {
        PQclear(answer.rows);
        answer.rows = result;
        if (PQresultStatus(result) != PGRES_TUPLES_OK &&
            PQresultStatus(result) != PGRES_COMMAND_OK) {
            note_error(&answer, result);
            is_rolled_back |= answer.kind == ANSWER_ERROR;
        }
    }
    answer.may_have_run = !is_rolled_back;
    if (answer.kind != ANSWER_OK) {
        PQclear(answer.rows);
        answer.rows = NULL;
    }
    return answer;
}

Answer link_run_script(Link *link, const char *script) {
    return collect(link, PQsendQuery(link->connection, script));
}

Answer link_run(Link *link, const Query *query) {
    int index = 0;
    while (link->prepared[index] && link->prepared[index] != query->sql) {
        index++;
        assert(index < LINK_MAX_STATEMENTS);
    }
    const char name[] = {(char)('a' + index), '\0'};
    if (!link->prepared[index]) {
        Answer answer = collect(link, PQsendPrepare(link->connection, name, query->sql, 0, NULL));
        if (!answer_finish(&answer)) {
            answer.may_have_run = false;
            return answer;
        }
        link->prepared[index] = query->sql;
    }
    int count = 0;
    while (count < LINK_MAX_VALUES && query->values[count]) {
        count++;
    }
    return collect(
        link, PQsendQueryPrepared(link->connection, name, count, query->values, NULL, NULL, 0));
}

static void ignore_notice(void *context, const char *message) {
    (void)context, (void)message;
}

static PGconn *connect_to(const char *url) {
    // The URL overrides what stands before it.
    const char *const keys[] = {"connect_timeout", "keepalives_idle", "fallback_application_name",
                                "dbname",          "client_encoding", NULL};
    const char *const values[] = {"2", "30", "steppool", url, "UTF8", NULL};
    return PQconnectdbParams(keys, values, true);
}

Link *link_open(const char *url, Answer *failure) {
    *failure = (Answer){.kind = ANSWER_LOST, .reason = "there is no memory"};
    Link *link = calloc(1, sizeof *link);
    if (!link) {
        return NULL;
    }
    link->connection = connect_to(url);
    if (PQstatus(link->connection) == CONNECTION_OK &&
        PQsetnonblocking(link->connection, true) == 0) {
        PQsetNoticeProcessor(link->connection, ignore_notice, NULL);
        *failure = link_run_script(link, SETTINGS);
    } else {
        lose(link, failure);
    }
    failure->may_have_run = false;
    if (!answer_finish(failure)) {
        link_close(link);
        return NULL;
    }
    return link;
}

void link_close(Link *link) {
    if (link) {
        PQfinish(link->connection);
        free(link);
    }
}

bool link_is_stale(const Link *link) {
    return poll(&(struct pollfd){PQsocket(link->connection), POLLIN, 0}, 1, 0) > 0;
}

int64_t answer_number(const Answer *answer, int row, int column) {
    return strtoll(PQgetvalue(answer->rows, row, column), NULL, 10);
}

bool answer_finish(Answer *answer) {
    PQclear(answer->rows);
    answer->rows = NULL;
    return answer->kind == ANSWER_OK;
}
