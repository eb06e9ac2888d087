#include "server/store/postgres/link_pool.h"

#include <string.h>
#include <time.h>

enum { WAIT_SECONDS = 4, LARGE_QUERY_BYTES = 256 << 10 };

void link_pool_init(LinkPool *pool, const char *url, Health *health) {
    *pool = (LinkPool){.url = url, .health = health, .limit = LINK_POOL_SIZE};
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&pool->changed, &attributes);
    pthread_condattr_destroy(&attributes);
}

// The callers of the next four hold the mutex.

static void close_idle(LinkPool *pool) {
    for (; pool->idle_count > 0; pool->size--) {
        link_close(pool->idle[--pool->idle_count]);
    }
    pthread_cond_broadcast(&pool->changed);
}

static void mark_away(LinkPool *pool, const char *reason) {
    pool->is_away = true;
    close_idle(pool);
    health_fail(pool->health, reason);
}

// Lets go of the mutex meanwhile.
static Link *open_another(LinkPool *pool) {
    Answer failure;
    pool->size++;
    pthread_mutex_unlock(&pool->mutex);
    Link *link = link_open(pool->url, &failure);
    pthread_mutex_lock(&pool->mutex);
    if (link) {
        return link;
    }
    // The database may only be out of connections. If it is worse, the other links will show it.
    if (--pool->size > 0) {
        pool->limit = pool->size;
    } else {
        mark_away(pool, failure.reason);
    }
    return NULL;
}

static Link *take(LinkPool *pool) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += WAIT_SECONDS;
    Link *link = NULL;
    while (!link && !pool->is_away) {
        if (pool->idle_count > 0 && link_is_stale(pool->idle[pool->idle_count - 1])) {
            close_idle(pool);
        } else if (pool->idle_count > 0) {
            link = pool->idle[--pool->idle_count];
        } else if (pool->size < pool->limit) {
            link = open_another(pool);
        } else if (pthread_cond_timedwait(&pool->changed, &pool->mutex, &deadline) != 0) {
            health_complain(pool->health, "the database is too slow for this load");
            break;
        }
    }
    return link;
}

void link_pool_destroy(LinkPool *pool) {
    pthread_mutex_lock(&pool->mutex);
    close_idle(pool);
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->mutex);
}

// By SQLSTATE: out of resources, an I/O error, read-only, or our tables or rights are gone.
static bool would_fail_every_write(const Answer *answer) {
    const char *state = answer->state;
    return answer->kind == ANSWER_ERROR &&
           (strncmp(state, "53", 2) == 0 || strncmp(state, "58", 2) == 0 ||
            strncmp(state, "25", 2) == 0 || strncmp(state, "42", 2) == 0);
}

// libpq's buffer never shrinks.
static bool is_large(const Query *query) {
    size_t bytes = 0;
    for (int i = 0; i < LINK_MAX_VALUES && query->values[i]; i++) {
        bytes += strlen(query->values[i]);
    }
    return bytes > LARGE_QUERY_BYTES;
}

static void give_back(LinkPool *pool, Link *link, const Answer *answer, bool has_grown) {
    // After a fail-over, a new connection may reach a server that can write.
    bool is_suspect = answer->kind > ANSWER_ERROR || would_fail_every_write(answer);
    pthread_mutex_lock(&pool->mutex);
    if (is_suspect || has_grown) {
        link_close(link);
        pool->size--;
    } else {
        pool->idle[pool->idle_count++] = link;
    }
    if (answer->kind == ANSWER_TIMED_OUT) {
        mark_away(pool, answer->reason);
    } else if (is_suspect) {
        close_idle(pool);
    }
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_signal(&pool->changed);
}

Answer link_pool_run(LinkPool *pool, const Query *query) {
    pthread_mutex_lock(&pool->mutex);
    Link *link = take(pool);
    pthread_mutex_unlock(&pool->mutex);
    if (!link) {
        return (Answer){.kind = ANSWER_TIMED_OUT};
    }
    Answer answer = link_run(link, query);
    give_back(pool, link, &answer, is_large(query));
    if (would_fail_every_write(&answer)) {
        health_fail(pool->health, answer.reason);
    } else if (answer.kind != ANSWER_OK && !pool->health->has_failed) {
        health_complain(pool->health, answer.reason);
    }
    return answer;
}

Answer link_pool_run_repeatable(LinkPool *pool, const Query *query) {
    Answer answer = link_pool_run(pool, query);
    return answer.kind == ANSWER_LOST ? link_pool_run(pool, query) : answer;
}

bool link_pool_reconnect(LinkPool *pool) {
    pthread_mutex_lock(&pool->mutex);
    pool->limit = LINK_POOL_SIZE;
    if (pool->is_away) {
        close_idle(pool);
    }
    Link *link = pool->is_away && pool->size < LINK_POOL_SIZE ? open_another(pool) : NULL;
    if (link) {
        pool->idle[pool->idle_count++] = link;
        pool->is_away = false;
    }
    bool is_there = !pool->is_away;
    pthread_mutex_unlock(&pool->mutex);
    return is_there;
}
