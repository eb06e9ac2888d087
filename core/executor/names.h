// A set of names, numbered from 1 in the order in which they came. Empty when zeroed.
//
// It is a crit-bit tree: each fork tests the first bit in which the names below it differ. So a
// look-up takes at most a step for each bit of the name, and no choice of names can make it slow.
#ifndef STEPPOOL_CORE_EXECUTOR_NAMES_H
#define STEPPOOL_CORE_EXECUTOR_NAMES_H

#include <stdint.h>

#include "core/base/allocator.h"

enum { NAME_MAX_LENGTH = 100, NAME_SIZE = NAME_MAX_LENGTH + 1 };

// A name, and the fork that adding it made. The first name made none, and its first link is the
// root. A link is a name's number, or that number negated for its fork.
typedef struct {
    const char *text;
    int32_t links[2];
    uint32_t bit;
} Name;

typedef struct NamePage NamePage;

typedef struct {
    ARRAY(Name) by_number;
    NamePage *last_page; // the texts lie end to end in pages, which never move
} Names;

// Whether these bytes are 1 to 100 of A-Z a-z 0-9 _ -
bool name_is_valid(const char *text, size_t length);

// The number of a valid name, which is new if the name is; 0 when memory runs out.
uint32_t names_intern(Names *names, Allocator *allocator, const char *text);

// The name's number, or 0.
uint32_t names_find(const Names *names, const char *text);

// Forgets all but the first `count` names.
void names_truncate(Names *names, Allocator *allocator, size_t count);
void names_destroy(Names *names, Allocator *allocator);

// Valid until that name is forgotten.
static inline const char *names_text(const Names *names, uint32_t number) {
    return names->by_number.items[number - 1].text;
}

#endif
