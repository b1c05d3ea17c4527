/* The source text of Java. */
#pragma once

#include "source/language.h"

extern const TkLanguage tk_java_language;
extern const TkRemover tk_java_remover;
