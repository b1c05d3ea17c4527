#include "formats/formats.h"

#include "util/error.h"
#include "util/strings.h"

static const TkFormat formats[] = {
    {"profiles", tk_profile_table_read, tk_profile_table_write},
    {"facts", tk_facts_read, tk_facts_write, TRUE},
    {"endpoints", tk_facts_read, tk_endpoints_write, TRUE},
};

const TkFormat *tk_format_find(const char *name, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (gsize index = 0; index < G_N_ELEMENTS(formats); index++) {
        if (g_str_equal(name, formats[index].name))
            return &formats[index];
        tk_list_append(known, "%s", formats[index].name);
    }
    tk_fail(error, "unknown kind \"%s\": the kinds are %s", name, known->str);
    return NULL;
}
