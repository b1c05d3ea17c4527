/* Counts what the probes see, for the test and for the owners of shared work, and writes the log.
 * See backends/plugin/wire/log.h. Python's global lock guards all of it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Probes of blocks and statements have no detail. */
void tk_accounts_count(uint64_t key);
void tk_accounts_note(uint64_t key, uint64_t detail);

typedef enum {
    TK_SHARING_LOOKUP,  /* a cache: the test has the work too, and later users only rely on it */
    TK_SHARING_RESULT,  /* the same, but where it is filled only once they get all of it */
    TK_SHARING_LASTING, /* a cache whose users cannot be known */
    TK_SHARING_FIXTURE, /* the work is the owner's alone */
} TkSharing;

/* The next flush ends whatever is still open. */
void tk_accounts_begin(uint64_t owner, TkSharing sharing);
void tk_accounts_end(uint64_t owner);

/* While this is above 0, all work is outside the tests. */
extern int tk_accounts_imports;

/* A leader runs tests, and writes its counts when it flushes. A follower is a child of one. It may
 * be killed at any moment, so it writes each count as soon as that doubles. */
bool tk_accounts_lead(const char *log);
bool tk_accounts_follow(const char *log);
/* Whether this process, or the one that it follows, is within a test. */
bool tk_accounts_is_in_test(void);
void tk_accounts_flush(bool is_in_test);
void tk_accounts_write(const char *line, size_t size);

/* Hands over the test's keys and details, and forgets them. */
void tk_accounts_drain(void (*take)(uint64_t key, uint64_t detail, void *data), void *data);
