#include "api/routes/intake.h"

#include <ctype.h>

#include "api/trace/trace.h"

enum { TRACE_PIECE_BYTES = 1 << 20 };

static void classify(Intake *intake, const Buffer *body) {
    static const char MARK[] = BYTE_ORDER_MARK;
    size_t compared = body->length < strlen(MARK) ? body->length : strlen(MARK);
    if (intake->blank_bytes < compared && memcmp(body->bytes, MARK, compared) == 0) {
        intake->blank_bytes = compared;
    }
    while (intake->blank_bytes < body->length &&
           isspace((unsigned char)body->bytes[intake->blank_bytes])) {
        intake->blank_bytes++;
    }
    if (intake->blank_bytes < body->length) {
        intake->kind = body->bytes[intake->blank_bytes] == '{' ? BODY_JSON : BODY_TRACE;
    }
}

// k6's JSON output could be no request, and the trace reader knows what to advise.
static bool is_k6_json(const Intake *intake, const Buffer *body) {
    static const char OPENING[] = "{\"type\":\"Metric\"";
    return body->length >= intake->blank_bytes + strlen(OPENING) &&
           memcmp(body->bytes + intake->blank_bytes, OPENING, strlen(OPENING)) == 0;
}

bool intake_add(Intake *intake, Request *request, const char *bytes, size_t length) {
    intake->total_bytes += length;
    if (intake->total_bytes > MAX_TRACE_BYTES) {
        return problem_set(
            &request->problem, PROBLEM_TOO_LARGE, NULL,
            "The trace is over the limit of 2 GiB. Send a shorter period, or fewer columns.");
    }
    request_gather(request, bytes, length);
    if (intake->kind == BODY_BLANK) {
        classify(intake, &request->body);
    }
    if (intake->kind == BODY_JSON && is_k6_json(intake, &request->body)) {
        intake->kind = BODY_TRACE;
    }
    return intake->kind == BODY_TRACE && request->body.length >= TRACE_PIECE_BYTES;
}
