/* Lists the mutants of a method that has run, each in plain words. */
#pragma once

#include "backends/jvm/classfile/bytecode.h"
#include "record/inventory.h"

/* `blocks` has the site of each block. A mutant's name ends in its key. */
void tk_java_mutants_list(TkInventory *inventory, const TkBytecode *code, const guint32 *blocks);
