/* The state of a replay, for the files that carry it out.
 *
 * A trace holds every value that enters a frame and the operands of every branch. The replay
 * works out all else, and checks itself against those operands, so a wrong instruction shows as
 * `replay` and not as a wrong fact. */
#pragma once

#include "backends/jvm/classfile/descriptor.h"
#include "explore/replay.h"

#include <string.h>

typedef struct TkObject TkObject;
typedef struct TkSplice TkSplice;
typedef struct TkClosure TkClosure;

/* A value in a frame. A long or a double is followed by an empty one. */
typedef struct {
    char kind;
    guint64 bits;
    TkObject *object;
    const TkFormula *formula; /* of a number, or of what a string or a box holds; or NULL */
    TkUnknown *unknown;       /* if it is a reference that is an input */
    TkUnknown *holder;        /* if it came out of a collection that is one */
    TkReplayedCall *source;   /* that gave it to this frame */
} TkDatum;

/* The trace does not name an object as it is constructed. Such a one has no number until it turns
 * up again, and then `same` leads to the one that the trace describes. */
struct TkObject {
    TkObject *same;
    guint32 number;
    const char *class_name; /* interned, or NULL */
    TkObjectForm form;
    guint32 size;
    guint64 bits;
    TkUnits text;
    TkCursor elements;
    const char *label; /* the static field that it was read from */

    GHashTable *cells; /* of TkCell, by interned name or by index plus one; or NULL */
    /* If it has a name, it is tracked: what it holds is input. */
    const char *name;
    gboolean is_fixture;

    const TkFormula *length; /* of an array */
    gboolean has_changed;    /* a collection */
    gboolean is_view;        /* an iterator, a stream or the like, over a tracked collection */
    TkDatum viewed;
    guint32 position; /* of an iterator */
    gboolean is_iterator;
    const TkClosure *closure; /* if it is a lambda */
    TkSplice *splice;         /* of a StringBuilder */
    TkReplayedCall *maker;
};

struct TkClosure {
    TkReference target;
    const TkDatum *captured;
    guint count;
    const TkClosure *earlier; /* of the same target */
};

typedef struct {
    TkDatum datum;
    gboolean is_settled; /* the application has written it, so it is no input */
} TkCell;

/* The call that a frame waits for. */
typedef struct {
    const TkReference *callee;
    TkDatum *arguments; /* the receiver first, and one for each parameter */
    guint count;
    gboolean has_receiver;
    TkReplayedCall *call; /* NULL for invokedynamic */
    guint32 occurrence;
    gboolean has_entered; /* some traced method */
    gboolean is_traced;   /* and that was the callee itself */
    TkDatum result;       /* that a traced method or a mock gave; its kind is 0 if none did */
    TkDatum handed_back;  /* the latest input that a callback returned to the callee; likewise */
} TkInvocation;

enum {
    TK_MOST_ARGUMENTS = 256
};

gboolean tk_has_symbolic_argument(const TkInvocation *invocation);

typedef struct {
    TkLoadedMethod *method;
    const char *name;
    guint32 epoch;
    guint32 index; /* of the operation at hand */
    gboolean is_waiting;
    gboolean is_opaque;    /* it lies within equals, hashCode or toString */
    gboolean gives_result; /* to the call that its caller waits for */
    TkDatum called_on;     /* the receiver of the call by which test code entered the application */
    TkDatum *locals;       /* and then the stack */
    guint depth;
    TkDatum operands[3]; /* of the operation that waits */
    guint32 occurrence;
    TkInvocation invocation; /* its callee is NULL if there is none */
} TkFrame;

typedef struct {
    TkReplay *result;
    TkArena *arena; /* the result's */
    TkArena *scratch;
    const TkReplayOptions *options;
    TkLoaded *loaded;
    GPtrArray *frames;
    TkFrame *frame; /* the innermost */
    gboolean is_lost;
    guint32 epoch;
    guint tried_count; /* decisions that have another side to try */

    GPtrArray *objects; /* by number */
    GPtrArray *tables;  /* all objects' cells */
    TkObject statics;
    GHashTable *visits;     /* by site */
    GHashTable *closures;   /* by the whole name of their method: the latest TkClosure */
    GHashTable *conditions; /* hashes of those on the path */
    GHashTable *names;      /* how often each has been given to an input */
    GHashTable *checked;    /* the methods that have been searched for silent checks */
} TkMachine;

/* frame.c. Misuse of the stack loses step, and does no harm. */

void tk_push(TkMachine *machine, TkDatum datum);
TkDatum tk_pop(TkMachine *machine, char kind);
void tk_set_local(TkMachine *machine, guint local, TkDatum datum);
/* Does a load, a store, an increment or a shuffle of the stack. False for any other. */
gboolean tk_run_move(TkMachine *machine, const TkOperation *operation);

static inline const TkOperation *tk_frame_operation(const TkFrame *frame) {
    return &frame->method->code.operations[frame->index];
}

static inline const TkReference *tk_frame_reference(const TkFrame *frame) {
    return tk_loaded_reference(frame->method, frame->index);
}

guint32 tk_frame_site(const TkFrame *frame);
/* How often it was visited before. */
guint32 tk_visit(TkMachine *machine, guint32 site);

/* heap.c */

TkObject *tk_object_new(TkMachine *machine, const char *class_name);
/* Reads the rest of a TK_EVENT_OBJECT. */
void tk_object_describe(TkMachine *machine, guint32 number, guint64 bits, TkCursor *events);
/* NULL for null, or for a number. */
TkObject *tk_object_of(TkDatum datum);
/* Without what a mock or a lambda has after that. The caller frees it. */
char *tk_object_class(const TkObject *object);
/* The sort of what a string, a box or a constant of an enum holds; else 0. */
char tk_object_sort(const TkObject *object);
static inline gconstpointer tk_key_of_index(guint64 index) {
    return GSIZE_TO_POINTER(index + 1);
}

TkCell *tk_object_cell(const TkObject *object, gconstpointer key);
void tk_object_store(TkMachine *machine, TkObject *object, gconstpointer key, TkDatum datum);
/* `name` must last. */
void tk_object_track(TkObject *object, const char *name);

/* A value as the trace has it. */
TkDatum tk_datum_logged(TkMachine *machine, char kind, guint64 bits);
/* Whether they are one value. That may give an object its number. */
gboolean tk_datum_agrees(TkDatum known, TkDatum logged);
/* `logged`, with all that is known of it if it is `known`, or the box or content of that. */
TkDatum tk_datum_adopt(TkMachine *machine, TkDatum known, TkDatum logged);

static inline gboolean tk_datum_is_symbolic(TkDatum datum) {
    return datum.formula || datum.unknown;
}

/* unknowns.c */

/* Makes `datum` an input. `place` has its site and occurrence, and perhaps its field. `type` is the
 * first letter of its descriptor. `name` is copied, and made distinct. */
TkDatum tk_unknown_arrive(TkMachine *machine, TkDatum datum, TkAssignment place, char type,
                          const char *name);
const char *tk_unknown_name(TkMachine *machine, const char *name);
/* The latest input of that name has turned out to be of no use. */
void tk_unknown_release_name(TkMachine *machine, const char *name);
/* The datum is cast to that class, or asked whether it is one. */
void tk_unknown_note_cast(TkMachine *machine, TkDatum datum, const char *class_name);

/* These give a constant if it is no input, and NULL if it has no such thing. */
const TkFormula *tk_null_formula(TkMachine *machine, TkDatum datum);
static inline const TkFormula *tk_presence_formula(TkMachine *machine, TkDatum datum) {
    return tk_formula_test(machine->arena, TK_NOT, tk_null_formula(machine, datum), NULL);
}
const TkFormula *tk_content_formula(TkMachine *machine, TkDatum datum);
const TkFormula *tk_size_formula(TkMachine *machine, TkDatum datum);
/* As Objects.equals has it, for null, strings, boxes and enums. */
const TkFormula *tk_equality_formula(TkMachine *machine, TkDatum first, TkDatum second);

/* Gives the datum that formula if it is symbolic. If it is NULL, `what` is counted. */
void tk_datum_derive(TkMachine *machine, TkDatum *datum, const TkFormula *formula,
                     const char *what);
void tk_note_unmodelled(TkMachine *machine, const char *what);

/* decisions.c. A condition that is NULL or constant decides nothing. */

typedef enum {
    TK_TRY_BOTH,
    TK_TRY_TRUE, /* its failure is only of interest as an obstacle */
    TK_TRY_GUESS,
} TkTrial;

void tk_decide(TkMachine *machine, const TkFormula *condition, gboolean holds, TkTrial trial);
/* Returns whether it is not null. */
gboolean tk_decide_dereference(TkMachine *machine, TkDatum datum);
/* That a number is the very one that it is, of those from 0 to `count`. */
void tk_decide_value(TkMachine *machine, const TkFormula *number, guint64 bits, guint count);
/* Ends a branch or a switch, whose logged operands are `bits`. */
void tk_finish_branch(TkMachine *machine, guint64 bits);

/* arithmetic.c. Does a constant or a computation, or leaves the frame waiting if that throws. False
 * for any other. */
gboolean tk_run_arithmetic(TkMachine *machine, const TkOperation *operation);

/* memory.c: fields, arrays, casts and new objects. */

void tk_begin_access(TkMachine *machine);
TkDatum tk_finish_access(TkMachine *machine, TkDatum logged);
/* `place` is as for tk_unknown_arrive(). */
TkDatum tk_read_field(TkMachine *machine, TkDatum holder, TkAssignment place, char type,
                      TkDatum logged);

/* invocation.c */

void tk_begin_call(TkMachine *machine);
TkDatum tk_finish_call(TkMachine *machine, TkDatum logged);
/* A traced method has been entered from `caller`. Adds what is known to its logged arguments. */
void tk_link_entry(TkMachine *machine, TkFrame *caller, TkDatum *arguments, guint count);
void tk_note_answer(TkMachine *machine, TkDatum method_name, TkDatum answer);
/* The frame's call has thrown. */
void tk_abort_call(TkMachine *machine);

/* dynamic.c: invokedynamic. */

TkDatum tk_finish_dynamic(TkMachine *machine, const TkInvocation *invocation, TkDatum logged);
/* Adds what a lambda has captured to the arguments of the frame that has just been entered.
 * `closure` is NULL if it is not known. */
void tk_link_captures(TkMachine *machine, const TkClosure *closure, TkDatum *arguments,
                      guint count);

/* models.c, containers.c and splice.c: what the JDK's methods do. The functions that give a result
 * return whether they have a model. */

/* Before the call: what decides whether it throws. */
void tk_guard_call(TkMachine *machine, const TkInvocation *invocation);
gboolean tk_model_call(TkMachine *machine, const TkInvocation *invocation, TkDatum *result);
void tk_guard_container(TkMachine *machine, const TkInvocation *invocation);
gboolean tk_model_container(TkMachine *machine, const TkInvocation *invocation, TkDatum *result);
/* What goes into an Optional, as by `of` or `map`, comes out again. */
gboolean tk_carry_content(TkMachine *machine, const TkInvocation *invocation, TkDatum *result);
/* If the call is on a tracked collection, the datum is one of its elements. */
void tk_note_element(TkMachine *machine, const TkInvocation *invocation, TkDatum *datum);
gboolean tk_model_builder(TkMachine *machine, const TkInvocation *invocation, TkDatum *result);

TkSplice *tk_splice_new(TkMachine *machine);
void tk_splice_add_unit(TkSplice *splice, gunichar2 unit);
/* `type` is the first letter of its descriptor. */
void tk_splice_add(TkMachine *machine, TkSplice *splice, TkDatum datum, char type);
const TkFormula *tk_splice_formula(TkMachine *machine, const TkSplice *splice);
/* Gives the string its formula. */
void tk_splice_finish(TkMachine *machine, const TkSplice *splice, TkDatum *string);

/* fact_format.c: how calls and values look in facts. */

/* Fills in the callee and the parameters. */
TkReplayedCall *tk_add_call(TkMachine *machine, TkReplayedCall call, const TkReference *callee,
                            const TkDatum *parameters);
/* As test code has written it, more or less. */
const char *tk_format_call(TkMachine *machine, const TkInvocation *invocation,
                           gboolean is_application);
/* Makes the field that test code has read the source of its value, unless it has one. */
void tk_format_field(TkMachine *machine, const char *name, char type, TkDatum *datum);
/* With the frame's method and line, for what only its place tells from others. */
const char *tk_format_place(TkMachine *machine, const TkFrame *frame, guint32 index,
                            const char *text);

/* call_roles.c: what test code means by its calls: stubbing, verifying or asserting. */

/* A frame of test code has been entered. */
void tk_find_silent_checks(TkMachine *machine);
/* Once it is known whether the callee is traced: as it is entered, or has ended. */
void tk_judge_call(TkMachine *machine, const TkInvocation *invocation, gboolean is_application);
