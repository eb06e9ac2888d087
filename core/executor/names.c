#include "core/executor/names.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

enum { FIRST_PAGE_BYTES = 128, LARGEST_PAGE_BYTES = 64 << 10, PAST_EVERY_BIT = INT32_MAX };

struct NamePage {
    NamePage *previous;
    uint32_t bytes; // of the whole page
    uint32_t used;  // of the text
    char text[];
};

_Static_assert(sizeof(NamePage) + NAME_SIZE <= FIRST_PAGE_BYTES, "any name must fit any page");

static bool is_name_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '-';
}

bool name_is_valid(const char *text, size_t length) {
    if (length == 0 || length > NAME_MAX_LENGTH) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        if (!is_name_character(text[i])) {
            return false;
        }
    }
    return true;
}

static const char *keep_text(Names *names, Allocator *allocator, const char *text) {
    size_t size = strlen(text) + 1;
    assert(size <= NAME_SIZE);
    NamePage *page = names->last_page;
    if (!page || sizeof *page + page->used + size > page->bytes) {
        uint32_t bytes = page ? 2 * page->bytes : FIRST_PAGE_BYTES;
        bytes = bytes < LARGEST_PAGE_BYTES ? bytes : LARGEST_PAGE_BYTES;
        page = allocator_alloc(allocator, bytes);
        if (!page) {
            return NULL;
        }
        *page = (NamePage){.previous = names->last_page, .bytes = bytes};
        names->last_page = page;
    }
    char *kept = page->text + page->used;
    page->used += (uint32_t)size;
    return memcpy(kept, text, size);
}

static void free_last_page(Names *names, Allocator *allocator) {
    NamePage *page = names->last_page;
    names->last_page = page->previous;
    allocator_free(allocator, page, page->bytes);
}

// Bits count from the lowest of the first byte, and are 0 past the end.
static int bit_of(const char *text, size_t length, uint32_t bit) {
    return bit / CHAR_BIT < length && (unsigned char)text[bit / CHAR_BIT] >> bit % CHAR_BIT & 1;
}

// The texts must differ.
static uint32_t first_different_bit(const char *a, const char *b) {
    uint32_t byte = 0;
    while (a[byte] == b[byte]) {
        byte++;
    }
    return byte * CHAR_BIT + (uint32_t)__builtin_ctz((unsigned char)(a[byte] ^ b[byte]));
}

// Follows the text through the forks that test a bit before `end_bit`. The set must not be empty.
static int32_t *descend(const Names *names, const char *text, uint32_t end_bit) {
    size_t length = strlen(text);
    int32_t *link = &names->by_number.items[0].links[0];
    while (*link < 0) {
        Name *fork = &names->by_number.items[-*link - 1];
        if (fork->bit >= end_bit) {
            break;
        }
        link = &fork->links[bit_of(text, length, fork->bit)];
    }
    return link;
}

// The number of a name that shares the longest beginning with the text, or 0 if the set is empty.
static uint32_t find_nearest(const Names *names, const char *text) {
    return names->by_number.count > 0 ? (uint32_t)*descend(names, text, PAST_EVERY_BIT) : 0;
}

static bool is_named(const Names *names, uint32_t number, const char *text) {
    return number != 0 && strcmp(names_text(names, number), text) == 0;
}

uint32_t names_find(const Names *names, const char *text) {
    uint32_t nearest = find_nearest(names, text);
    return is_named(names, nearest, text) ? nearest : 0;
}

uint32_t names_intern(Names *names, Allocator *allocator, const char *text) {
    uint32_t nearest = find_nearest(names, text);
    if (is_named(names, nearest, text)) {
        return nearest;
    }
    bool has_room =
        names->by_number.count < INT32_MAX && ARRAY_RESERVE(allocator, names->by_number, 1);
    const char *kept = has_room ? keep_text(names, allocator, text) : NULL;
    if (!kept) {
        return 0;
    }
    int32_t number = (int32_t)names->by_number.count + 1;
    Name name = {.text = kept, .links = {number, number}};
    if (nearest != 0) {
        name.bit = first_different_bit(text, names_text(names, nearest));
        int32_t *link = descend(names, text, name.bit);
        name.links[!bit_of(text, strlen(text), name.bit)] = *link;
        *link = -number;
    }
    ARRAY_PUSH(names->by_number, name);
    return (uint32_t)number;
}

// The tree is as the last name left it, so one of its fork's links still leads straight to it.
static void forget_last(Names *names, Allocator *allocator) {
    int32_t number = (int32_t)names->by_number.count--;
    const Name *name = &names->by_number.items[number - 1];
    if (number > 1) {
        *descend(names, name->text, name->bit) = name->links[name->links[0] == number];
    }
    names->last_page->used = (uint32_t)(name->text - names->last_page->text);
    if (names->last_page->used == 0) {
        free_last_page(names, allocator);
    }
}

void names_truncate(Names *names, Allocator *allocator, size_t count) {
    while (names->by_number.count > count) {
        forget_last(names, allocator);
    }
    ARRAY_TRIM(allocator, names->by_number, count);
}

void names_destroy(Names *names, Allocator *allocator) {
    while (names->last_page) {
        free_last_page(names, allocator);
    }
    ARRAY_FREE(allocator, names->by_number);
}
