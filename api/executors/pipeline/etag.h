// Entity tags: an incarnation and a version, so that a re-created id never matches an old tag.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_ETAG_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_ETAG_H

#include "api/executors/store.h"
#include "api/routes/request.h"

void etag_format(Revision revision, char etag[ETAG_SIZE]);

// Whether an If-Match or If-None-Match header is "*" or lists this revision. A free id matches
// nothing.
bool etag_is_listed(Revision revision, const char *header);

#endif
