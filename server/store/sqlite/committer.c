#include "server/store/sqlite/committer.h"

#include <assert.h>
#include <errno.h>
#include <semaphore.h>

// Returns false once it is time to stop and nothing is left.
static bool commit_waiting(Committer *committer) {
    struct Changes batch = STAILQ_HEAD_INITIALIZER(batch);
    pthread_mutex_lock(&committer->mutex);
    while (STAILQ_EMPTY(&committer->waiting) && !committer->is_stopping) {
        pthread_cond_wait(&committer->has_work, &committer->mutex);
    }
    STAILQ_CONCAT(&batch, &committer->waiting);
    pthread_mutex_unlock(&committer->mutex);
    if (STAILQ_EMPTY(&batch)) {
        return false;
    }
    file_writer_commit(committer->writer, &batch);
    for (Change *change; (change = STAILQ_FIRST(&batch));) {
        STAILQ_REMOVE_HEAD(&batch, link);
        change->done(change);
    }
    return true;
}

static void *run(void *context) {
    Committer *committer = context;
    while (commit_waiting(committer)) {
        file_writer_checkpoint_if_due(committer->writer);
    }
    return NULL;
}

bool committer_start(Committer *committer, FileWriter *writer) {
    *committer = (Committer){.writer = writer,
                             .mutex = PTHREAD_MUTEX_INITIALIZER,
                             .has_work = PTHREAD_COND_INITIALIZER,
                             .waiting = STAILQ_HEAD_INITIALIZER(committer->waiting)};
    return pthread_create(&committer->thread, NULL, run, committer) == 0;
}

void committer_stop(Committer *committer) {
    pthread_mutex_lock(&committer->mutex);
    committer->is_stopping = true;
    pthread_mutex_unlock(&committer->mutex);
    pthread_cond_signal(&committer->has_work);
    pthread_join(committer->thread, NULL);
    pthread_cond_destroy(&committer->has_work);
    pthread_mutex_destroy(&committer->mutex);
}

void committer_begin(Committer *committer, Change *change) {
    assert(change->apply && change->done);
    change->status = STORE_OK;
    pthread_mutex_lock(&committer->mutex);
    STAILQ_INSERT_TAIL(&committer->waiting, change, link);
    pthread_mutex_unlock(&committer->mutex);
    pthread_cond_signal(&committer->has_work);
}

static void wake_caller(Change *change) {
    sem_post(change->context);
}

StoreStatus committer_submit(Committer *committer, Change *change) {
    sem_t is_done;
    sem_init(&is_done, 0, 0);
    change->done = wake_caller;
    change->context = &is_done;
    committer_begin(committer, change);
    while (sem_wait(&is_done) != 0 && errno == EINTR) {
    }
    sem_destroy(&is_done);
    change->context = NULL;
    return change->status;
}
