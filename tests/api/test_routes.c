// The route table and openapi.yaml describe the same operations.
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "api/routes/routes.h"
#include "tests/support/suite.h"

typedef struct {
    char method[8];
    char path[100];
    char id[50];
} DocumentedOperation;

static DocumentedOperation documented[MAX_ROUTES];
static size_t documented_count;

static bool is_method(const char *key) {
    static const char *const METHODS[] = {"get",    "put",  "post",    "patch",
                                          "delete", "head", "options", "trace"};
    for (size_t i = 0; i < sizeof METHODS / sizeof *METHODS; i++) {
        if (strcmp(key, METHODS[i]) == 0) {
            return true;
        }
    }
    return false;
}

// In the document's block style, a path is indented by 2, its methods by 4 and their ids by 6.
static void read_line_of_paths(const char *line, DocumentedOperation *next) {
    size_t indent = strspn(line, " ");
    if (indent == 2) {
        sscanf(line, " %99[^:#\n]", next->path);
    } else if (indent == 4 && sscanf(line, " %7[a-z]", next->method) == 1 &&
               is_method(next->method)) {
        ck_assert_uint_lt(documented_count, MAX_ROUTES);
        documented[documented_count++] = *next;
    } else if (indent == 6 && documented_count > 0) {
        sscanf(line, " operationId: %49s", documented[documented_count - 1].id);
    }
}

static void read_document(void) {
    FILE *file = fopen("openapi.yaml", "r");
    ck_assert_ptr_nonnull(file);
    documented_count = 0;
    DocumentedOperation next = {0};
    bool in_paths = false;
    for (char line[1000]; fgets(line, sizeof line, file);) {
        if (!strchr(" #\n", line[0])) {
            in_paths = strcmp(line, "paths:\n") == 0;
        } else if (in_paths) {
            read_line_of_paths(line, &next);
        }
    }
    fclose(file);
}

static bool same(const Route *route, const DocumentedOperation *operation) {
    return strcasecmp(route->method, operation->method) == 0 &&
           strcmp(route->path, operation->path) == 0 &&
           strcmp(route->operation_id, operation->id) == 0;
}

START_TEST(every_route_is_documented_once) {
    for (const Route *route = ROUTES; route < ROUTES + ROUTE_COUNT; route++) {
        int matches = 0;
        for (size_t i = 0; i < documented_count; i++) {
            matches += same(route, &documented[i]);
        }
        ck_assert_msg(matches == 1, "%s %s (%s) is in openapi.yaml %d times", route->method,
                      route->path, route->operation_id, matches);
    }
}
END_TEST

START_TEST(every_documented_operation_has_one_route) {
    for (const DocumentedOperation *each = documented; each < documented + documented_count;
         each++) {
        int matches = 0;
        for (size_t i = 0; i < ROUTE_COUNT; i++) {
            matches += same(&ROUTES[i], each);
        }
        ck_assert_msg(matches == 1, "%s %s (%s) is in the route table %d times", each->method,
                      each->path, each->id, matches);
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("routes", &tests);
    tcase_add_checked_fixture(tests, read_document, NULL);
    tcase_add_test(tests, every_route_is_documented_once);
    tcase_add_test(tests, every_documented_operation_has_one_route);
    return suite;
}
