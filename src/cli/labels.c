#include "cli/labels.h"

#include <string.h>

char *tk_label_place(const TkTest *test) {
    return tk_place_describe((TkPlace){test->definition.file, test->definition.first_line});
}

/* Whether a group of the name ends just before `length`. A title may hold any sign, so a name that
 * has titles is only cut between them, and one that starts with a program only after that. */
static gboolean ends_group(const char *name, gsize length, const char *signs) {
    const char *space = strchr(name, ' ');
    if (strstr(name, " > "))
        return length > 2 && strncmp(name + length - 2, " > ", 3) == 0;
    if (space && space < name + strcspn(name, "[/.") && g_strstr_len(name, space - name, "::") &&
        name + length <= space + 1)
        return name + length == space + 1;
    return strchr(signs, name[length - 1]) != NULL;
}

char *tk_label_name(const TkTest *test, const TkTest *beside) {
    const char *file = test->definition.file;
    if (!file || g_strcmp0(file, beside->definition.file) != 0)
        return g_strdup(test->name);
    gsize group = 0;
    for (gsize length = 0; test != beside && test->name[length] == beside->name[length] &&
                           !strchr("[", test->name[length]);
         length++)
        group = ends_group(test->name, length + 1, ":") ? length + 1 : group;
    if (group > 0)
        return g_strchug(g_strdup(test->name + group));
    /* The runner may name it from another folder, or by a class or a package in its place. */
    g_autofree char *base = g_path_get_basename(file);
    const char *found = strstr(test->name, base);
    const char *rest = found ? found + strlen(base) : test->name + strcspn(test->name, ":[ ");
    gsize separator = found ? strspn(rest, ":> ") : *rest == ':' && rest[1] != ':';
    return g_strdup(separator > 0 && rest[separator] ? rest + separator : test->name);
}

gsize tk_label_shared_length(const GPtrArray *siblings) {
    const char *first = ((const TkTest *)siblings->pdata[0])->name;
    gsize length = strlen(first);
    for (guint index = 1; index < siblings->len; index++) {
        const char *name = ((const TkTest *)siblings->pdata[index])->name;
        gsize same = 0;
        while (same < length && name[same] == first[same])
            same++;
        length = same;
    }
    if (siblings->len == 1)
        return length;
    const char *bracket = memchr(first + 1, '[', length - (length > 0));
    if (bracket && !strstr(first, " > "))
        return bracket - first;
    while (length > 0 && !ends_group(first, length, "/:"))
        length--;
    return length;
}

int tk_label_compare(const TkTest *first, const TkTest *second) {
    const TkDefinition *left = &first->definition;
    const TkDefinition *right = &second->definition;
    int order =
        left->file && right->file ? strcmp(left->file, right->file) : !left->file - !right->file;
    if (order == 0)
        order = (int)left->first_line - (int)right->first_line;
    return order != 0 ? order : strverscmp(first->name, second->name);
}
