// The contract and the dashboard's files, which the build embeds in the binary.
#ifndef STEPPOOL_SERVER_ASSETS_H
#define STEPPOOL_SERVER_ASSETS_H

#include "api/routes/service.h"

extern const Asset ASSETS[];

#endif
