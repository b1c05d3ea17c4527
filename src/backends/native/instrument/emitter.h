/* Writes the instructions of one function's probes. */
#pragma once

#include <glib.h>

/* Places in the red zone. The word just below the stack pointer is left for calls. */
#define TK_FIRST_SPARE "-16(%%rsp)"
#define TK_SECOND_SPARE "-24(%%rsp)"
#define TK_R11_SPARE "-32(%%rsp)"
#define TK_THIRD_SPARE "-40(%%rsp)"

typedef struct {
    GString *output;
    guint function_number;
    guint labels_used;
} TkEmitter;

void tk_emit(TkEmitter *emitter, const char *format, ...) G_GNUC_PRINTF(2, 3);
guint tk_emit_new_label(TkEmitter *emitter);
void tk_emit_jump(TkEmitter *emitter, const char *mnemonic, guint label);
void tk_emit_label(TkEmitter *emitter, guint label);

/* What is emitted between these two runs only if the jump is taken, and lies out of the way. */
guint tk_emit_begin_detour(TkEmitter *emitter, const char *mnemonic);
void tk_emit_end_detour(TkEmitter *emitter, guint onward);
