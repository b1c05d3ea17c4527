/* Writes a class file anew, with more constants and with some methods patched. */
#pragma once

#include "backends/jvm/classfile/frame.h"
#include "backends/jvm/classfile/patch.h"

typedef struct {
    const TkClass *class;
    TkBuffer constants;      /* the new ones */
    uint32_t constant_count; /* with the old ones */
    TkBuffer rest;           /* all that follows the constants, so far */
    const uint8_t *copied;   /* how far into the old file that reaches */
    TkBuffer classes;        /* the new constants that frames name */
    bool has_changes;
} TkEditor;

TkEditor tk_editor_start(const TkClass *class);
void tk_editor_clear(TkEditor *editor);

/* These give the index of a new constant. Too many of them make tk_editor_finish() fail. */
uint16_t tk_editor_add_number(TkEditor *editor, uint8_t tag, uint64_t bits);
uint16_t tk_editor_add_integer(TkEditor *editor, uint32_t number);
uint16_t tk_editor_add_long(TkEditor *editor, uint64_t number);
uint16_t tk_editor_add_class(TkEditor *editor, TkCursor name);
uint16_t tk_editor_add_method(TkEditor *editor, const char *owner, const char *name,
                              const char *descriptor);
/* `text` is in modified UTF-8. */
uint16_t tk_editor_add_string(TkEditor *editor, const char *text);
uint16_t tk_editor_add_string_of(TkEditor *editor, TkCursor text);
/* A string too; 0 if it is too long. */
uint16_t tk_editor_add_characters(TkEditor *editor, const uint16_t *characters, size_t count);

/* Adds a row to a patch's `frames`. They must come in the order of their places. */
void tk_editor_state_frame(TkEditor *editor, TkPatch *patch, uint32_t operation, size_t distance,
                           const TkFrame *frame);

/* Methods must come in their order. False, and the method stays as it was, if it does not fit. */
bool tk_editor_apply(TkEditor *editor, const TkPatch *patch);
/* Appends the whole file, or fails `output`. */
void tk_editor_finish(const TkEditor *editor, TkBuffer *output);
