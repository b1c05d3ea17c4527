/* A failure's message, without what differs from test to test and from run to run. */
#pragma once

#include "suite/test.h"

typedef struct {
    char *text;          /* one line; NULL if the message says only that it failed */
    gboolean is_telling; /* it says more than how the process ended */
} TkSignature;

/* Of the test's latest run. The caller frees `text`. */
TkSignature tk_signature_of(const TkTest *test);
