/* What the recorder needs to know of a Java method: its identity, and its data flow. */
#pragma once

#include "backends/jvm/classfile/bytecode.h"
#include "record/flow/flow.h"

/* Of its instructions, with what their constants say in place of where they lie. */
guint64 tk_java_code_hash(const TkBytecode *code);
/* Of what its handlers cover and catch. */
guint64 tk_java_handlers_hash(const TkBytecode *code);

/* Its variables are its locals and the fields that it names, of whatever object. Every place is in
 * file 0. */
TkFlow tk_java_flow(const TkBytecode *code);
