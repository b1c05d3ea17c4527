#include "util/symbol.h"

#include <glib.h>
#include <string.h>

/* Template instances have names of many kilobytes. */
enum {
    LONGEST_NAME = 200
};

char *demangle(const char *symbol, char *buffer, size_t *size,
               int *status) __asm__("__cxa_demangle");

char *tk_symbol_source_name(const char *symbol) {
    g_autofree char *plain = g_strndup(symbol, 1 + strcspn(symbol + 1, "."));
    g_autofree char *name =
        g_str_has_prefix(plain, "_Z") ? demangle(plain, NULL, NULL, NULL) : NULL;
    if (!name)
        return g_steal_pointer(&plain);
    char *cursor = strrchr(name, ')');
    for (int depth = 0; cursor && cursor > name; cursor--) {
        depth += (*cursor == ')') - (*cursor == '(');
        if (depth == 0) {
            *cursor = '\0';
            break;
        }
    }
    return g_utf8_make_valid(name, (gssize)MIN(strlen(name), LONGEST_NAME));
}
