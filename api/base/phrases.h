// The words of messages that depend on how the input came: over HTTP, or from a file and flags.
// Each is a piece of a printf format. They are all here, so that no other module needs to know.
#ifndef STEPPOOL_API_BASE_PHRASES_H
#define STEPPOOL_API_BASE_PHRASES_H

#include "api/base/message.h"

#define PHRASE_PARAMETER HTTP_OR("query parameter", "option")
#define PHRASE_THE_INPUT HTTP_OR("The body", "The input")
#define PHRASE_ONE_STUDY HTTP_OR("one request", "one study")
#define PHRASE_SPLIT_STUDY HTTP_OR("send several requests", "run several studies")
#define PHRASE_SIMULATE HTTP_OR("/simulations", "steppool simulate")
#define PHRASE_SIZE HTTP_OR("/sizing", "steppool size")

#define PHRASE_NO_WORKLOAD                                                                         \
    HTTP_OR("is missing, because the body is empty. Send JSON with a workload, or a trace, as "    \
            "with curl --data-binary @results.csv.",                                               \
            "is missing, because the input is empty. Give a trace, or JSON with a workload.")
#define PHRASE_BESIDE_JSON HTTP_OR("beside a JSON body", "beside a JSON document")
#define PHRASE_SETTINGS_BESIDE_TRACE HTTP_OR("The query holds them", "Options hold them")

// For when a trace lacks a setting, which is also how JSON that a shell has mangled first shows.
#define PHRASE_TAKEN_AS_TRACE                                                                      \
    PHRASE_THE_INPUT                                                                               \
    " does not begin with {, so it was taken as a trace, whose settings " HTTP_OR(                 \
        "go in the query.", "are options.")

// Each of these follows other words, and is left out where it does not apply.
#define PHRASE_ESCAPE_PERCENT_CLAUSE HTTP_OR("; in a URL, write each %% as %%25", "")
#define PHRASE_ESCAPE_PERCENT HTTP_OR(" In a URL, write each %% as %%25.", "")
#define PHRASE_SEND_FILE HTTP_OR(" Send a file with curl --data-binary @FILE.", "")
#define PHRASE_SEND_BARE_FILE HTTP_OR(" Send the bare file: curl --data-binary @FILE.", "")
#define PHRASE_SEND_JSON_FILE                                                                      \
    HTTP_OR(" Put the JSON in a file, and use curl --data-binary @FILE.",                          \
            " Put the JSON in a file.")
#define PHRASE_IF_FILE_NAME HTTP_OR(" If that names a file, put @ before it.", "")
#define PHRASE_UNPACK_GZIP HTTP_OR(": zcat FILE | curl --data-binary @- URL", " first")

#define CURL_STRIPS_LINE_ENDS "curl -d and --data strip them: use curl --data-binary @FILE."
#define PHRASE_KEEP_LINE_ENDS HTTP_OR(" " CURL_STRIPS_LINE_ENDS, "")
#define PHRASE_IF_LINE_ENDS_LOST HTTP_OR(" If its line ends are lost, " CURL_STRIPS_LINE_ENDS, "")

#endif
