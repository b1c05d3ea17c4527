#include "backends/native/instrument/emitter.h"

void tk_emit(TkEmitter *emitter, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_c(emitter->output, '\t');
    g_string_append_vprintf(emitter->output, format, arguments);
    g_string_append_c(emitter->output, '\n');
    va_end(arguments);
}

guint tk_emit_new_label(TkEmitter *emitter) {
    return emitter->labels_used++;
}

void tk_emit_jump(TkEmitter *emitter, const char *mnemonic, guint label) {
    tk_emit(emitter, "%s .Ltestkin_probe_%u_%u", mnemonic, emitter->function_number, label);
}

void tk_emit_label(TkEmitter *emitter, guint label) {
    tk_emit(emitter, ".Ltestkin_probe_%u_%u:", emitter->function_number, label);
}

guint tk_emit_begin_detour(TkEmitter *emitter, const char *mnemonic) {
    guint detour = tk_emit_new_label(emitter);
    guint onward = tk_emit_new_label(emitter);
    tk_emit_jump(emitter, mnemonic, detour);
    tk_emit_label(emitter, onward);
    tk_emit(emitter, ".subsection 7");
    tk_emit_label(emitter, detour);
    return onward;
}

void tk_emit_end_detour(TkEmitter *emitter, guint onward) {
    tk_emit_jump(emitter, "jmp", onward);
    tk_emit(emitter, ".subsection 0");
}
