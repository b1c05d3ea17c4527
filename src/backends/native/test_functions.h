/* The functions that C++ frameworks make of their cases. */
#pragma once

#include <glib.h>
#include <string.h>

static inline gboolean tk_is_case_function(const char *name) {
    return g_str_has_suffix(name, "::TestBody") || g_str_has_suffix(name, "::test_method") ||
           ((strstr(name, "DOCTEST_ANON_FUNC_") || strstr(name, "CATCH2_INTERNAL_TEST_") ||
             strstr(name, "C_A_T_C_H")) &&
            g_ascii_isdigit(name[strlen(name) - 1]));
}
