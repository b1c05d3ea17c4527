/* Lines up two versions of an outline, and finds the runs of nodes in which they differ. */
#pragma once

#include "source/outline.h"

/* Some neighbouring parts of a node; there may be none, and then it is a place between two. */
typedef struct {
    const TkNode *parent;
    guint first;
    guint end;
} TkStretch;

typedef struct {
    TkStretch before;
    TkStretch after;
} TkReplacement;

/* TkReplacement rows in order, each as deep in the outlines as it can be. */
GArray *tk_align(const TkNode *before, const TkNode *after);
