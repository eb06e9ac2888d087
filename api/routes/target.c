#include "api/routes/target.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "api/routes/routes.h"
#include "api/study/question.h"

// The longest path is /executors/{id}/tasks/{taskId}/complete, and its item is the task.
enum { MAX_SEGMENTS = 5, ITEM_SEGMENT = 3 };

typedef struct {
    const char *segments[MAX_SEGMENTS];
    size_t count; // 0 when no route could have this path
} Path;

// What is not a proper escape stays as typed, which suits ?timeFormat=%Y-%m-%d. So does %00, which
// would cut the text short.
static char *unescape(char *text) {
    char *to = strchr(text, '%');
    for (const char *from = to; from; to++) {
        bool is_escape = from[0] == '%' && isxdigit((unsigned char)from[1]) &&
                         isxdigit((unsigned char)from[2]) && strncmp(from, "%00", 3) != 0;
        *to = (char)(is_escape ? strtol((char[]){from[1], from[2], '\0'}, NULL, 16) : *from);
        from = *to ? from + (is_escape ? 3 : 1) : NULL;
    }
    return text;
}

// A target may come whole, as it would to a proxy.
static char *skip_authority(char *target) {
    static const char SCHEME[] = "http://";
    bool is_whole = strncasecmp(target, SCHEME, strlen(SCHEME)) == 0;
    return is_whole ? strchrnul(target + strlen(SCHEME), '/') : target;
}

// Splitting comes first, so that %2F is part of a name and not a slash.
static Path split_path(char *text) {
    Path path = {0};
    char *rest = text[0] == '/' ? text + 1 : NULL;
    while (rest && path.count < MAX_SEGMENTS) {
        path.segments[path.count++] = unescape(strsep(&rest, "/"));
    }
    return rest ? (Path){0} : path;
}

static bool path_fits(const Path *path, const char *pattern) {
    for (size_t i = 0; i < path->count; i++) {
        if (*pattern++ != '/') {
            return false;
        }
        const char *segment = path->segments[i];
        if (*pattern == '{' && *segment) {
            pattern = strchr(pattern, '}') + 1;
            continue;
        }
        for (; *segment; segment++) {
            if (*pattern++ != *segment || *segment == '/') {
                return false;
            }
        }
    }
    return *pattern == '\0';
}

static bool explain_no_route(Request *request, const Path *path) {
    char *allow = request->reply.allow;
    for (const Route *route = ROUTES; route < ROUTES + ROUTE_COUNT; route++) {
        if (path_fits(path, route->path)) {
            size_t used = strlen(allow);
            snprintf(allow + used, ALLOW_SIZE - used, "%s%s%s", used > 0 ? ", " : "", route->method,
                     strcmp(route->method, "GET") == 0 ? ", HEAD" : "");
        }
    }
    if (allow[0] == '\0' && path->count > 1 && path->segments[path->count - 1][0] == '\0') {
        return problem_set(
            &request->problem, PROBLEM_NOT_FOUND, NULL,
            "No route ends in a slash. Leave it out, or add the name that is missing.");
    }
    if (allow[0] == '\0') {
        return problem_set(&request->problem, PROBLEM_NOT_FOUND, NULL,
                           "No route has this path. GET /openapi.yaml lists the routes.");
    }
    return problem_set(&request->problem, PROBLEM_METHOD_NOT_ALLOWED, NULL,
                       "This path takes %s, not %.20s.", allow, request->head.method);
}

static bool find_route(Request *request, const Path *path) {
    const char *method = request_is_head(request) ? "GET" : request->head.method;
    for (const Route *route = ROUTES; route < ROUTES + ROUTE_COUNT; route++) {
        if (strcmp(route->method, method) == 0 && path_fits(path, route->path)) {
            request->route = route;
            request->id = strstr(route->path, "{id}") ? path->segments[1] : NULL;
            request->folder = strstr(route->path, "{folder}") ? path->segments[1] : NULL;
            request->item_name =
                path->segments[path->count > ITEM_SEGMENT ? ITEM_SEGMENT : path->count - 1];
            return true;
        }
    }
    return explain_no_route(request, path);
}

static char *unescape_query(char *text) {
    for (char *plus = text; (plus = strchr(plus, '+'));) {
        *plus = ' ';
    }
    return unescape(text);
}

static bool continues_list(const Request *request, const char *name) {
    const QuestionType *type = request->route ? request->route->question : NULL;
    if (!type || !type->takes_list || request->parameter_count == 0) {
        return false;
    }
    // An empty value may be the end of its name's own text.
    const Parameter *last = &request->parameters[request->parameter_count - 1];
    return last->value[0] != '\0' && strcmp(name, last->name) == 0 && type->takes_list(name);
}

// Generated clients write the list a=1,2 as a=1&a=2. The repeated name leaves room to join them.
static void extend_list(Parameter *list, const char *value) {
    char *end = strchr(list->value, '\0');
    *end = ',';
    memmove(end + 1, value, strlen(value) + 1);
}

// The first two kinds of parameter belong to no endpoint.
static void take_parameter(Request *request, const char *name, char *value, Problem *problem) {
    static const Field PRETTY = {.name = "pretty", .type = FIELD_BOOLEAN};
    if (strcmp(name, PRETTY.name) == 0) {
        Value pretty;
        field_read_text(unescape_query(value), &PRETTY, &pretty, problem);
        request->pretty = pretty.boolean;
    } else if (strcmp(name, "access_token") == 0 && request->route &&
               request->route->access == ACCESS_TOKEN_IN_QUERY) {
        request->access_token = unescape(value); // a token has no spaces, and may well have a +
    } else if (continues_list(request, name)) {
        extend_list(&request->parameters[request->parameter_count - 1], unescape_query(value));
    } else if (request->parameter_count == MAX_QUERY_PARAMETERS) {
        problem_set(problem, PROBLEM_INVALID, NULL, "The query has more than %d parameters.",
                    MAX_QUERY_PARAMETERS);
    } else {
        request->parameters[request->parameter_count++] = (Parameter){name, unescape_query(value)};
    }
}

// The first problem stands, but the rest is still read: it may say who asks, and how to reply.
static bool split_query(Request *request, char *query) {
    for (char *value; (value = strsep(&query, "&"));) {
        char *name = strsep(&value, "=");
        Problem later;
        if (value || name[0] != '\0') {
            value = value ? value : strchr(name, '\0');
            take_parameter(request, unescape_query(name), value,
                           request->problem.code ? &later : &request->problem);
        }
    }
    return !request->problem.code;
}

bool target_resolve(Request *request) {
    char *query = request->head.target;
    Path path = split_path(skip_authority(strsep(&query, "?")));
    bool has_route = find_route(request, &path);
    if (!split_query(request, query) || !has_route) {
        return false;
    }
    const Endpoint *endpoint = request->route->endpoint;
    if (endpoint->decode && endpoint->query.count == 0 && request->parameter_count > 0) {
        return problem_invalid(
            &request->problem, request->parameters[0].name,
            "is not a known query parameter; this route's fields go in its JSON body.");
    }
    if (endpoint->reads_own_query) {
        return true;
    }
    return fields_read_parameters(request->parameters, request->parameter_count, endpoint->query,
                                  request->query, &request->problem);
}
