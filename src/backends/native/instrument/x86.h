/* What the instrumenter needs to know about x86-64 instructions. */
#pragma once

#include "backends/native/instrument/assembly.h"

typedef enum {
    TK_TRANSFER_NEXT,
    TK_TRANSFER_CALL,
    TK_TRANSFER_BRANCH,
    TK_TRANSFER_JUMP,
    TK_TRANSFER_INDIRECT_JUMP,
    TK_TRANSFER_STOP,
} TkTransfer;

/* What an instruction does to a value. In doubt, it reads it. */
typedef enum {
    TK_USE_NONE,
    TK_USE_READS,
    TK_USE_OVERWRITES,
} TkUse;

/* `left` is compared with `right`. Both are owned. */
typedef struct {
    char *left;
    char *right; /* NULL when it is `constant` */
    gint64 constant;
    guint bytes;
    gboolean is_floating;
    gboolean is_vex;
} TkComparison;

TkTransfer tk_x86_transfer(const TkLine *line);
gboolean tk_x86_is_direct_jump(const TkLine *line);
/* Whether a call, unlike most, keeps the caller's registers. */
gboolean tk_x86_is_preserving_call(const TkLine *line);
TkUse tk_x86_flags_use(const TkLine *line);
TkUse tk_x86_r11_use(const TkLine *line);
/* For %rax as a result, which only a return reads and any other use ends. */
TkUse tk_x86_result_use(const TkLine *line);
/* How wide an integer it computes into %rax; 0 if none, or only a constant. */
guint tk_x86_result_bytes(const TkLine *line);

/* Fills `comparison` if the instruction compares two values that a probe can read again. */
gboolean tk_x86_comparison(const TkLine *line, TkComparison *comparison);
void tk_comparison_clear(TkComparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkComparison, tk_comparison_clear)
