#include "api/base/tree/nearest.h"

#include <ctype.h>
#include <strings.h>

#include "core/base/minmax.h"

enum { MAX_LENGTH = 100 };

static bool is_same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// How many letters must be added, removed, changed or swapped with a neighbour.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    int64_t rows[3][MAX_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        int64_t *row = rows[i % 3];
        const int64_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (int64_t)(i + j);
                continue;
            }
            row[j] = min_of(min_of(above[j], row[j - 1]) + 1,
                            above[j - 1] + !is_same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && is_same_letter(a[i - 1], b[j - 2]) &&
                is_same_letter(a[i - 2], b[j - 1])) {
                row[j] = min_of(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return (size_t)rows[a_length % 3][b_length];
}

// A name is near if about a third of its letters differ, or if the typed one is part of it, as when
// the unit is left out.
void nearest_consider(Nearest *nearest, const char *name) {
    size_t typed_length = strlen(nearest->typed);
    size_t length = strlen(name);
    if (typed_length > MAX_LENGTH || length > MAX_LENGTH) {
        return;
    }
    size_t distance = edit_distance(nearest->typed, typed_length, name, length);
    bool is_part = typed_length >= 3 && strcasestr(name, nearest->typed);
    bool is_near = is_part ||
                   distance <= (size_t)max_of((int64_t)length, (int64_t)typed_length) / 3 ||
                   (distance == 1 && length > 1);
    if (is_near && (!nearest->name || distance < nearest->distance)) {
        nearest->name = name;
        nearest->distance = distance;
    }
}

bool nearest_suggest(const Nearest *nearest, Problem *problem) {
    return nearest->name ? problem_append(problem, " Did you mean %s?", nearest->name) : false;
}

bool nearest_suggest_key(json_t *object, const char *typed, Problem *problem) {
    Nearest nearest = {.typed = typed};
    for (void *member = json_object_iter(object); member;
         member = json_object_iter_next(object, member)) {
        nearest_consider(&nearest, json_object_iter_key(member));
    }
    return nearest_suggest(&nearest, problem);
}
