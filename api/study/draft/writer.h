// Writes a draft as a scenario in YAML, and lists the guesses that it marks there.
#ifndef STEPPOOL_API_STUDY_DRAFT_WRITER_H
#define STEPPOOL_API_STUDY_DRAFT_WRITER_H

#include "api/study/draft/draft.h"

enum { MAX_GUESSES = 32, GUESS_PATH_SIZE = 128 };

typedef struct {
    char path[GUESS_PATH_SIZE];
    const char *why; // static
} Guess;

typedef struct {
    Guess items[MAX_GUESSES];
    size_t count;
} Guesses;

// `guesses` starts empty.
void draft_write_yaml(const Draft *draft, Buffer *out, Guesses *guesses);

#endif
