/* Hyperion's facts about one test: the calls that it makes on each of its paths.
 *
 * Text is UTF-8, with NUL as the two bytes C0 80. What testkin only carries along, such as a path
 * condition, is kept as the text of a standard Prolog term. */
#pragma once

#include <glib.h>

/* Parameters lie in one string. Each is either TK_PARAMETER_TEXT and an atom's text, or any other
 * term, after a space if it is a compound. Each ends with TK_PARAMETER_END, which no UTF-8 holds.
 */
#define TK_PARAMETER_TEXT '\''
#define TK_PARAMETER_END '\xff'

/* The strings belong to its TkFacts. */
typedef struct {
    const char *path; /* its branching points, each followed by a comma */
    gint64 sequence;
    const char *caller;
    const char *program_point; /* a term, as are the next two */
    const char *frame_epoch;
    const char *condition;
    const char *callee;
    const char *parameters;

    /* Only if it sends an HTTP request; else NULL. */
    const char *http_method;
    const char *uri;
    const char *uri_pattern; /* the URI itself if none matches */
    gboolean is_caller_left_out;
    gboolean is_callee_left_out;
    gboolean is_no_request; /* as it only stubs or verifies one */
} TkCall;

/* The kinds of mark. The first two are on the end of a path, and the others on a call. */
#define TK_MARK_OWN_PATH "own_path"
#define TK_MARK_CUT_SHORT "cut_short"
#define TK_MARK_STUBBING "stubbing"
#define TK_MARK_VERIFYING "verifying"
#define TK_MARK_ASSERTION "assertion"

/* What testkin knows beyond Hyperion's facts. */
typedef struct {
    const char *path;
    gint64 sequence;
    const char *kind;
    const char *text;
} TkMark;

/* No list has repeats. The fields of a call after `parameters` are not stored, but worked out by
 * tk_calls_annotate(). */
typedef struct {
    GArray *calls;
    /* Imported endpoint facts, as TkCall rows that have only a caller, a method and a
     * URI. They only count for a test without calls. */
    GArray *endpoints;
    GPtrArray *exceptions; /* terms */
    GStringChunk *strings;
    GArray *marks;
    gboolean is_from_source; /* so it has only assertions, and must not replace any calls */
} TkFacts;

TkFacts *tk_facts_new(void);
/* Those that a test's source tells, with the texts of its assertions. */
TkFacts *tk_facts_from_source(const char *const *assertions);
void tk_facts_free(TkFacts *facts);

/* Equal strings give the same pointer. */
const char *tk_facts_keep(TkFacts *facts, const char *text);
/* Its strings must be the facts' own. */
void tk_facts_add_endpoint(TkFacts *facts, const char *caller, const char *method, const char *uri);
/* Copies its strings. */
void tk_facts_add_mark(TkFacts *facts, TkMark mark);
/* Only for facts whose strings all came from tk_facts_keep(). The first of equals stays. */
void tk_facts_remove_repeats(TkFacts *facts);

static inline const TkMark *tk_facts_mark(const TkFacts *facts, guint index) {
    return &g_array_index(facts->marks, TkMark, index);
}

/* The branching points of the path that the test takes by itself; NULL if that is not known.
 * `facts` may be NULL. */
const char *tk_facts_own_path(const TkFacts *facts);
/* The marks of a kind on that path, in order, as TkMark pointers. */
GPtrArray *tk_facts_own_marks(const TkFacts *facts, const char *kind);

/* Whether that path ends before the test does. */
gboolean tk_facts_is_cut_short(const TkFacts *facts);

/* The rows among which its requests are. */
static inline GArray *tk_facts_requests(const TkFacts *facts) {
    return facts->calls->len > 0 ? facts->calls : facts->endpoints;
}

static inline TkCall *tk_call_at(const GArray *calls, guint index) {
    return &g_array_index(calls, TkCall, index);
}

/* For sorting TkCall pointers by path, so that those that extend one come right after it, and then
 * by sequence number. */
int tk_call_compare(gconstpointer first, gconstpointer second);

/* The caller frees the results of these. */

/* The text of an atom, or else of the term; NULL if the call has no such parameter. */
char *tk_call_parameter(const TkCall *call, guint index);
/* a/B:m(I)V and a/B:m:(I)V are one method. This gives the second spelling. */
char *tk_call_canonical_name(const char *method);
/* a/B:m */
char *tk_call_short_name(const char *method);
