/* The source text of Go. */
#pragma once

#include "source/language.h"

extern const TkLanguage tk_go_language;
extern const TkRemover tk_go_remover;
