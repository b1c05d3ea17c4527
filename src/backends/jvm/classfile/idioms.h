/* Code that only the compiler wrote. A mutant of it would be no mistake that a person could make.
 */
#pragma once

#include "backends/jvm/classfile/bytecode.h"

bool tk_method_is_generated(const TkClass *class, const TkJavaMethod *method);
/* Sets the flag of each such operation. */
void tk_idioms_mark(const TkBytecode *code, bool *is_generated);
