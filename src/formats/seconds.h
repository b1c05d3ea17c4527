/* A time as people and tools write it: 0.25, 0,25, 1,234.5, 250 ms or 0.25s. */
#pragma once

#include <glib.h>

/* Which sign the other times of a file have before their fractions. */
typedef enum {
    TK_DECIMALS_UNKNOWN,
    TK_DECIMAL_POINT,
    TK_DECIMAL_COMMA,
} TkDecimalSign;

/* What this one shows of that. 1,234 shows nothing: it may be either of two numbers. */
TkDecimalSign tk_decimal_sign_of(const char *text);
/* NAN if it is no time, is negative, or depends on a sign that is not known. */
double tk_seconds_read(const char *text, TkDecimalSign sign);
