/* The source text of Python. */
#pragma once

#include "source/language.h"

extern const TkLanguage tk_python_language;
extern const TkRemover tk_python_remover;
