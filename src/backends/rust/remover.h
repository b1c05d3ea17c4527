/* Removes Rust's tests: functions, and the calls of a macro that each make one. */
#pragma once

#include "source/language.h"

extern const TkRemover tk_rust_remover;
