// The route table. It drives dispatch, `Allow` and the metrics, and a test holds it to
// openapi.yaml.
#ifndef STEPPOOL_API_ROUTES_ROUTES_H
#define STEPPOOL_API_ROUTES_ROUTES_H

#include "api/routes/endpoint.h"

typedef enum {
    ACCESS_TOKEN,          // needs a bearer token, if the server has any
    ACCESS_TOKEN_IN_QUERY, // the same, and ?access_token= may carry the read token
    ACCESS_PUBLIC,
} Access;

struct Route {
    const char *method;
    const char *path; // as in openapi.yaml
    const char *operation_id;
    const Endpoint *endpoint;
    Access access;
    Op op;                               // for a route that stands for one command
    const struct QuestionType *question; // for a route that answers one
};

enum { MAX_ROUTES = 48 };

extern const Route ROUTES[];
extern const size_t ROUTE_COUNT;

#endif
