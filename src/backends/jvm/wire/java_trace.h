/* The trace of one run of a test method, from which symbolic/ replays it, and what a worker is told
 * to run. Numbers and strings are as in java_log.h.
 *
 * A trace is a list of events: a byte for the kind, a site (4) and a value (8). Objects are
 * numbered from 1 as they are met, and null is 0. backends/jvm/classfile/trace_plan.h says which
 * instructions have events, and what a site is. TestkinTrace.java writes them. */
#pragma once

/* Where a worker's log goes. It reads its orders from standard input. */
#define TK_WORKER_DESCRIPTOR 3

typedef enum {
    /* The value is the method's id. A TK_EVENT_VALUE for each argument follows. */
    TK_EVENT_ENTER = 1,
    /* What the instruction gave, if anything. Of a branch or a switch: both operands (4 + 4). */
    TK_EVENT_VALUE = 2,
    TK_EVENT_CAUGHT = 3,
    /* These two have the method's first site. The second has the exception as its value. */
    TK_EVENT_RETURN = 4,
    TK_EVENT_UNWIND = 5,
    /* A mock has answered. The site is the object that holds its method's name. */
    TK_EVENT_MOCK = 6,
    /* Comes before an object's first use, and again if it may have changed. The site is its number.
     * Then come its TkObjectForm (1), its size (4), the name of its class, its text as a count (4)
     * of UTF-16 units, and a count (4) of elements (8). */
    TK_EVENT_OBJECT = 7,
} TkEventKind;

typedef enum {
    TK_FORM_OTHER = 0, /* the value is 1 for an AssertionError */
    TK_FORM_STRING = 1,
    TK_FORM_NUMBER = 2,     /* a box or a Date, whose bits are the value */
    TK_FORM_ENUM = 3,       /* the value is its ordinal, and the size the number of constants */
    TK_FORM_NAMED = 4,      /* its text is only for showing */
    TK_FORM_ARRAY = 5,      /* with its elements, if they are primitive and few */
    TK_FORM_COLLECTION = 6, /* one of the JDK's, or its maps, or an Optional */
} TkObjectForm;

/* An order is a test's class and method, with any [invocation]; its JUnit version (4); the most
 * events (4) and milliseconds (4) of a run; and a count (4) of assignments.
 *
 * An assignment replaces the value that some site gets on some occasion: the site (4), or 0 for the
 * answers of mocks; how often that has come before (4); a TkAssignmentKind (1); a number (8); text
 * in UTF-16 as above; and four strings that may be empty: the class and the name of the field, and
 * the classes that the value and its elements are cast to. */
typedef enum {
    TK_ASSIGN_NULL = 0,
    TK_ASSIGN_NUMBER = 1,
    TK_ASSIGN_TEXT = 2,
    TK_ASSIGN_OBJECT = 3, /* any, or if the number is not negative, one of that size */
} TkAssignmentKind;

/* Why a trace breaks off, besides the bound "events": its time ran out, the code asked the JVM to
 * end, or an assignment needed an object that cannot be made. */
#define TK_BREAK_RUN_TIME "run-time"
#define TK_BREAK_EXIT "exit"
#define TK_BREAK_REFUSED "refused"
