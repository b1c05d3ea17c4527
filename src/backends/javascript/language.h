/* The source text of JavaScript and TypeScript. */
#pragma once

#include "source/language.h"

extern const TkLanguage tk_javascript_language;
extern const TkRemover tk_javascript_remover;
