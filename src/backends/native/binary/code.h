/* One function's instructions, as a control-flow graph. */
#pragma once

#include "backends/native/binary/image.h"

/* The instructions [first, end). */
typedef struct {
    guint32 first;
    guint32 end;
} TkCodeBlock;

typedef struct {
    const TkImage *image;
    GArray *instructions; /* of TkInstruction */
    GArray *blocks;       /* of TkCodeBlock; the first is the entry */
    GArray *arcs;         /* of TkFlowArc */
} TkCode;

static inline TkCode tk_code_start(const TkImage *image) {
    return (TkCode){image, g_array_new(FALSE, FALSE, sizeof(TkInstruction)),
                    g_array_new(FALSE, FALSE, sizeof(TkCodeBlock)),
                    g_array_new(FALSE, FALSE, sizeof(TkFlowArc))};
}

static inline void tk_code_clear(TkCode *code) {
    g_array_unref(code->instructions);
    g_array_unref(code->blocks);
    g_array_unref(code->arcs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkCode, tk_code_clear)

static inline TkCodeBlock tk_code_block(const TkCode *code, guint32 block) {
    return g_array_index(code->blocks, TkCodeBlock, block);
}

static inline const TkInstruction *tk_code_last(const TkCode *code, guint32 block) {
    return tk_instruction_at(code->instructions, tk_code_block(code, block).end - 1);
}
