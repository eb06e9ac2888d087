// A set of names, numbered from 1 in the order in which they came. Empty when zeroed.
// It is a balanced tree, not a hash table, so no choice of names can make it slow.
#ifndef STEPPOOL_CORE_NAMES_H
#define STEPPOOL_CORE_NAMES_H

#include <bsd/sys/tree.h>
#include <stdint.h>

#include "core/allocator.h"

enum { NAME_MAX_LENGTH = 100, NAME_SIZE = NAME_MAX_LENGTH + 1 };

typedef struct Name {
    RB_ENTRY(Name) tree;
    uint32_t number;
    char text[];
} Name;

typedef struct {
    Name *name;
} NameSlot;

RB_HEAD(NameTree, Name);

typedef struct {
    struct NameTree by_text;
    ARRAY(NameSlot) by_number;
} Names;

// Whether these bytes are 1 to 100 of A-Z a-z 0-9 _ -
bool name_is_valid(const char *text, size_t length);

// The name's number, which is new if the name is; 0 when memory runs out.
uint32_t names_intern(Names *names, Allocator *allocator, const char *text);

// The name's number, or 0.
uint32_t names_find(const Names *names, const char *text);

// Forgets all but the first `count` names.
void names_truncate(Names *names, Allocator *allocator, size_t count);
void names_destroy(Names *names, Allocator *allocator);

// Valid until that name is forgotten.
static inline const char *names_text(const Names *names, uint32_t number) {
    return names->by_number.items[number - 1].name->text;
}

#endif
