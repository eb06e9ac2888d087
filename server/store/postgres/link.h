// One connection to PostgreSQL, on which every wait is bounded. Not thread-safe.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_LINK_H
#define STEPPOOL_SERVER_STORE_POSTGRES_LINK_H

#include <libpq-fe.h>
#include <stdbool.h>
#include <stdint.h>

enum { LINK_MAX_STATEMENTS = 16, LINK_MAX_VALUES = 12, LINK_REASON_SIZE = 400 };

typedef struct {
    PGconn *connection;
    const char *prepared[LINK_MAX_STATEMENTS];
} Link;

// One statement, which is its own transaction.
typedef struct {
    const char *sql;                     // a constant, known by its address
    const char *values[LINK_MAX_VALUES]; // up to the first NULL
} Query;

typedef enum {
    ANSWER_OK,
    ANSWER_ERROR, // the database said no, and the link can be used again
    ANSWER_LOST,  // after this or the next, close the link
    ANSWER_TIMED_OUT,
} AnswerKind;

typedef struct {
    AnswerKind kind;
    PGresult *rows;    // the caller clears them; NULL unless OK
    bool may_have_run; // with no answer, whether the statement had been sent
    char state[6];     // an error's SQLSTATE
    char reason[LINK_REASON_SIZE];
} Answer;

// NULL on failure, which `failure` then explains.
Link *link_open(const char *url, Answer *failure);
void link_close(Link *link);

// Whether the database has hung up on an idle link that listens to nothing.
bool link_is_stale(const Link *link);

Answer link_run(Link *link, const Query *query);
// Runs several statements as one transaction, and gives the last one's rows.
Answer link_run_script(Link *link, const char *script);

int64_t answer_number(const Answer *answer, int row, int column);

// Frees the rows, and returns whether it went well.
bool answer_finish(Answer *answer);

#endif
