/* What the readers of other tools' coverage files fill: which test ran which spots. */
#pragma once

#include "formats/coverage/covered_file.h"
#include "formats/coverage/spool.h"

/* What one input file says of one test. */
typedef struct {
    char *name; /* NULL if the file gives none */
    guint input;
} TkAccount;

typedef struct {
    TkCoveredFiles *files;
    TkSpool *spool;
    GArray *accounts;  /* of TkAccount */
    GHashTable *known; /* the accounts of the input in hand, by name */
    guint input;
    guint account;
    gboolean is_in_test;
    gboolean is_shared;    /* it may serve other tests */
    gboolean lacks_counts; /* some reader set it, and so every count is 1 */
    const char *caveat;    /* for the user; or NULL */
} TkCoverage;

TkCoverage *tk_coverage_new(TkCoveredFiles *files);
void tk_coverage_free(TkCoverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkCoverage, tk_coverage_free)

void tk_coverage_next_input(TkCoverage *coverage);
/* These two say whose work follows. `name` is NULL for the test that the input file stands for. */
void tk_coverage_enter_test(TkCoverage *coverage, const char *name);
void tk_coverage_leave_tests(TkCoverage *coverage);

/* These take a count of 0, which only says that there is code, and TK_NO_SITE. */
void tk_coverage_add_site(TkCoverage *coverage, guint32 site, guint64 count);
void tk_coverage_add_block(TkCoverage *coverage, TkCoveredFile *file, TkSpot spot, guint64 count);
void tk_coverage_add_arc(TkCoverage *coverage, TkCoveredFile *file, TkSpot from, TkSpot to,
                         guint64 count);

/* Adds an account to a profile, once all has been read. */
gboolean tk_coverage_take(TkCoverage *coverage, guint account, TkProfile *profile, GError **error);

static inline TkSpot tk_line_spot(guint line) {
    return (TkSpot){TK_PART_BLOCK, line};
}

/* Reads decimal digits, and moves past them. Fails if there are none, or if they exceed `most`. */
static inline gboolean tk_take_number(const char **text, guint64 most, guint64 *number) {
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9'; ++*text) {
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, **text - '0', number))
            return FALSE;
    }
    return *text > start && *number <= most;
}

static inline gboolean tk_take_sign(const char **text, char sign) {
    gboolean is_there = **text == sign;
    *text += is_there;
    return is_there;
}
