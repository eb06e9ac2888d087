#include "core/names.h"

#include <string.h>

static int compare_names(const Name *a, const Name *b) {
    return strcmp(a->text, b->text);
}

RB_GENERATE_INTERNAL(NameTree, Name, tree, compare_names, __attribute__((unused)) static)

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

static size_t size_for(const char *text) {
    return sizeof(Name) + strlen(text) + 1;
}

uint32_t names_intern(Names *names, Allocator *allocator, const char *text) {
    Name *name =
        ARRAY_RESERVE(allocator, names->by_number, 1) ? allocate(allocator, size_for(text)) : NULL;
    if (!name) {
        return names_find(names, text);
    }
    memcpy(name->text, text, strlen(text) + 1);
    const Name *known = RB_INSERT(NameTree, &names->by_text, name);
    if (known) {
        deallocate(allocator, name, size_for(text));
        return known->number;
    }
    ARRAY_PUSH(names->by_number, (NameSlot){name});
    name->number = (uint32_t)names->by_number.count;
    return name->number;
}

uint32_t names_find(const Names *names, const char *text) {
    const Name *name = RB_ROOT(&names->by_text);
    for (int order; name && (order = strcmp(text, name->text)) != 0;) {
        name = order < 0 ? RB_LEFT(name, tree) : RB_RIGHT(name, tree);
    }
    return name ? name->number : 0;
}

void names_truncate(Names *names, Allocator *allocator, size_t count) {
    while (names->by_number.count > count) {
        Name *name = names->by_number.items[--names->by_number.count].name;
        if (count > 0) {
            RB_REMOVE(NameTree, &names->by_text, name);
        }
        deallocate(allocator, name, size_for(name->text));
    }
    if (count == 0) {
        RB_INIT(&names->by_text);
    }
}

void names_destroy(Names *names, Allocator *allocator) {
    names_truncate(names, allocator, 0);
    ARRAY_FREE(allocator, names->by_number);
}
