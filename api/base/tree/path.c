#include "api/base/tree/path.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/base/tree/nearest.h"

typedef struct {
    char text[PATH_SIZE];
    const char *rest; // NULL if the path is malformed
} Segment;

static Segment first_segment(const char *path) {
    Segment segment = {0};
    bool is_bracketed = *path == '[';
    path += is_bracketed;
    size_t length = strcspn(path, is_bracketed ? "]" : ".[");
    const char *rest = path + length;
    if (length == 0 || length >= sizeof segment.text || (is_bracketed && *rest++ != ']')) {
        return segment;
    }
    memcpy(segment.text, path, length);
    segment.rest = *rest == '.' && rest[1] != '\0' ? rest + 1 : rest;
    return segment;
}

static size_t index_of(const Segment *segment) {
    bool is_number = segment->text[strspn(segment->text, "0123456789")] == '\0';
    return is_number ? strtoul(segment->text, NULL, 10) : SIZE_MAX;
}

static json_t *child_of(json_t *parent, const Segment *segment) {
    return json_is_array(parent) ? json_array_get(parent, index_of(segment))
                                 : json_object_get(parent, segment->text);
}

json_t *path_get(json_t *root, const char *path) {
    while (root && *path) {
        Segment segment = first_segment(path);
        if (!segment.rest) {
            return NULL;
        }
        root = child_of(root, &segment);
        path = segment.rest;
    }
    return root;
}

typedef struct {
    const char *path;
    json_t *value;
    const char *optional_key;
    Problem *problem;
} Edit;

static json_t *refuse_segment(const Edit *edit, json_t *parent, const Segment *segment) {
    Problem *problem = edit->problem;
    problem_invalid(problem, edit->path, "is not a path in this document: ");
    if (!segment->rest) {
        problem_append(problem, "write it as in resources.db.size or tasks.order.steps[0].times.");
    } else if (json_is_array(parent)) {
        problem_append(problem, "\"%.100s\" is no index of a list of %zu, which counts from 0.",
                       segment->text, json_array_size(parent));
    } else {
        problem_append(problem, "there is no \"%.100s\".", segment->text);
        nearest_suggest_key(parent, segment->text, problem);
    }
    return NULL;
}

static json_t *set_within(const Edit *edit, json_t *parent, const char *path) {
    Segment segment = first_segment(path);
    json_t *child = segment.rest ? child_of(parent, &segment) : NULL;
    if (json_is_object(parent) && segment.rest && (!child || json_is_null(child)) &&
        (*segment.rest == '\0' || strcmp(segment.text, edit->optional_key) == 0)) {
        child = json_object();
    }
    if (!child) {
        return refuse_segment(edit, parent, &segment);
    }
    child = *segment.rest ? set_within(edit, child, segment.rest) : edit->value;
    if (!child) {
        return NULL;
    }
    json_t *copy = json_copy(parent);
    if (json_is_array(copy)) {
        json_array_set(copy, index_of(&segment), child);
    } else {
        json_object_set_nocheck(copy, segment.text, child);
    }
    return copy;
}

json_t *path_set(json_t *root, const char *path, json_t *value, const char *optional_key,
                 Problem *problem) {
    if (strlen(path) >= PATH_SIZE) {
        problem_invalid(problem, path, "is too long for a path.");
        return NULL;
    }
    return set_within(&(Edit){path, value, optional_key, problem}, root, path);
}

bool path_is_within(const char *path, const char *outer) {
    while (*outer) {
        Segment wanted = first_segment(outer);
        Segment found = first_segment(path);
        if (!wanted.rest || !found.rest || strcmp(wanted.text, found.text) != 0) {
            return false;
        }
        outer = wanted.rest;
        path = found.rest;
    }
    return true;
}
