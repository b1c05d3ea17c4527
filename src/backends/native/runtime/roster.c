/* The functions that this program has handed to Unity, cmocka or Check. The probes call in just
 * before it does: see backends/native/instrument/roster.h. */
#include "backends/native/runtime/runtime.h"

enum {
    LONGEST_ROSTER = 1 << 15
};

/* These two are the frameworks' own. */
typedef struct {
    const char *name;
    uint64_t test;
    uint64_t setup;
    uint64_t teardown;
    uint64_t state;
} CmockaTest;

typedef struct {
    const char *name;
    uint64_t test;
} CheckTest;

static TkWireRosterEntry roster[LONGEST_ROSTER];
static uint32_t roster_length;

static void enrol(uint64_t function, const char *title, uint64_t role) {
    if (!function || roster_length == LONGEST_ROSTER || (!tk_recording && !tk_trial))
        return;
    roster[roster_length].function = function;
    roster[roster_length].title = title;
    roster[roster_length].role = role;
    roster_length++;
}

/* A list is handed over before each of its tests, so the first time empties it. */
void tk_roster_note_list(TkWireRosterEntry *list) {
    for (const TkWireRosterEntry *entry = list; entry->role != TK_WIRE_OUTSIDE; entry++)
        enrol(entry->function, entry->title, entry->role);
    list->role = TK_WIRE_OUTSIDE;
}

/* The tests of an earlier group are over, and their names may be gone. */
void tk_roster_note_cmocka(const void *tests, uint64_t count) {
    roster_length = 0;
    for (const CmockaTest *test = tests; count > 0; test++, count--) {
        enrol(test->test, test->name, TK_WIRE_TEST_FUNCTION);
        enrol(test->setup, NULL, TK_WIRE_SETUP);
        enrol(test->teardown, NULL, TK_WIRE_TEARDOWN);
    }
}

/* Before version 0.13, Check takes the function itself, whose code is then no address. */
void tk_roster_note_check(const void *test) {
    const CheckTest *own = test;
    if (own && tk_is_readable(own->name))
        enrol(own->test, own->name, TK_WIRE_TEST_FUNCTION);
}

void tk_roster_note_fixtures(uint64_t setup, uint64_t teardown) {
    enrol(setup, NULL, TK_WIRE_SETUP);
    enrol(teardown, NULL, TK_WIRE_TEARDOWN);
}

static TkWireRosterEntry *find_entry(const TkWireDescription *description, uint32_t first) {
    for (uint32_t index = first; index < roster_length; index++) {
        if (roster[index].function == (uint64_t)description + description->start)
            return &roster[index];
    }
    return NULL;
}

TkWireRole tk_roster_role_of(const TkWireDescription *description) {
    const TkWireRosterEntry *entry = find_entry(description, 0);
    return entry ? entry->role : TK_WIRE_OUTSIDE;
}

/* One function may serve several tests, each in its turn. */
const char *tk_roster_take_title(const TkWireDescription *description) {
    TkWireRosterEntry *entry = find_entry(description, 0);
    if (entry && find_entry(description, entry - roster + 1))
        entry->function = 0;
    return entry ? entry->title : NULL;
}
