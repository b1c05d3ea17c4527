#include "source/language.h"

#include "backends/backend.h"
#include "util/strings.h"

const TkLanguage *tk_language_of(const char *file) {
    const char *dot = strrchr(file, '.');
    for (const TkBackend *const *backend = tk_backends; dot && *backend; backend++) {
        for (const TkLanguage *const *each = (*backend)->languages; each && *each; each++) {
            if (tk_is_one_of(dot, strlen(dot), (*each)->endings))
                return *each;
        }
    }
    return NULL;
}

const char *tk_language_unknown(void) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const TkBackend *const *backend = tk_backends; *backend; backend++) {
        for (const TkLanguage *const *each = (*backend)->languages; each && *each; each++) {
            if ((*each)->name)
                g_ptr_array_add(names, (char *)(*each)->name);
        }
    }
    g_autofree char *choices = tk_strings_as_choices(names, " or ");
    g_autofree char *cause = g_strconcat("it is not ", choices, NULL);
    return tk_intern_text(cause);
}

gboolean tk_is_followed_by_source(const char *file) {
    const TkLanguage *language = file ? tk_language_of(file) : NULL;
    return file && (!language || !language->tokens || !language->tokens->has_preprocessor);
}
