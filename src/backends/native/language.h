/* The source text of C and C++. */
#pragma once

#include "source/language.h"

/* It ends in NULL. */
extern const TkLanguage *const tk_native_languages[];
extern const TkRemover tk_native_remover;
