#include "backends/jvm/kinds.h"

#include "backends/jvm/classfile/descriptor.h"
#include "backends/jvm/loaded_class.h"
#include "backends/jvm/names.h"
#include "backends/jvm/text.h"
#include "backends/plugin/kinds.h"
#include "backends/plugin/wire/log.h"
#include "util/hash.h"
#include "util/strings.h"

enum {
    BITS_OF_TEXT_SHAPE = 3,
    DEEPEST_HIERARCHY = 64,
};

struct TkJavaKinds {
    TkSites *sites;
    GHashTable *test_classes;
    GPtrArray *types;  /* as the JVM names them */
    GHashTable *known; /* 1 + a site, by a hash of slot, type and shape */
};

TkJavaKinds *tk_java_kinds_new(TkSites *sites, GHashTable *test_classes) {
    TkJavaKinds kinds = {sites, test_classes, tk_strings_new(), g_hash_table_new(NULL, NULL)};
    return g_memdup2(&kinds, sizeof kinds);
}

void tk_java_kinds_free(TkJavaKinds *kinds) {
    g_ptr_array_unref(kinds->types);
    g_hash_table_unref(kinds->known);
    g_free(kinds);
}

void tk_java_kinds_name_type(TkJavaKinds *kinds, TkCursor record) {
    g_ptr_array_add(kinds->types, tk_java_read_string(&record));
}

/* A type that a test defines stands for the nearest one that no test does. */
static TkCursor base_outside_tests(const TkJavaKinds *kinds, TkCursor name) {
    const TkLoadedClass *own = NULL;
    for (guint depth = 0;
         depth < DEEPEST_HIERARCHY && (own = tk_loaded_classes_find(kinds->test_classes, name));
         depth++) {
        TkCursor interfaces = own->class.interfaces;
        gboolean is_bare = tk_text_equals(own->class.superclass, "java/lang/Object") &&
                           tk_cursor_left(&interfaces) > 0;
        name = is_bare ? tk_class_read_name(&own->class, &interfaces) : own->class.superclass;
    }
    return name;
}

/* Two classes may have one simple name, so only the JDK's lose their packages. A constant of an
 * enum comes after a #. */
static char *name_type(const TkJavaKinds *kinds, const char *logged) {
    if (*logged == '[')
        return tk_java_type_name(tk_cursor_of(logged));
    const char *constant = logged + strcspn(logged, "#");
    TkCursor name = {(const guint8 *)logged, (const guint8 *)constant};
    g_autofree char *base =
        g_strdelimit(tk_java_text(*constant ? name : base_outside_tests(kinds, name)), "/", '.');
    g_autofree char *simple = tk_java_simple_name(base);
    int package = g_str_has_prefix(base, "java.") ? 0 : (int)(strlen(base) - strlen(simple));
    return g_strdelimit(g_strdup_printf("%.*s%s%s", package, base, simple, constant), "#", '.');
}

static guint shape_of(const char *type, guint bit) {
    if (tk_is_one_of(type, strlen(type), "char Character String"))
        return (TK_SHAPE_EMPTY + bit % (1U << BITS_OF_TEXT_SHAPE)) |
               (bit >> BITS_OF_TEXT_SHAPE) * TK_PLUGIN_IS_BLANK;
    if (g_str_equal(type, "boolean"))
        return bit == TK_SHAPE_ZERO ? TK_SHAPE_FALSE : TK_SHAPE_TRUE;
    return bit;
}

static char *name_role(const TkKindsRow *row) {
    guint local = row->slot->local;
    if (local == TK_NO_LOCAL)
        return g_strdup("its result");
    if (local == 0 && !(row->method->access & TK_METHOD_STATIC))
        return g_strdup("`this`");
    g_autofree char *name = tk_java_local_name(row->class, row->method, local, 0);
    guint position = 0;
    TkCursor descriptor = row->method->descriptor;
    for (TkCursor type = {0}; type.next != row->slot->type.next; position++)
        type = tk_descriptor_next(&descriptor);
    return name ? g_strdup_printf("`%s`", name) : g_strdup_printf("argument %u", position);
}

static guint32 make_site(const TkJavaKinds *kinds, const TkKindsRow *row, guint bit) {
    g_autofree char *type = row->type == 0 || row->type > kinds->types->len
                                ? tk_java_type_name(row->slot->type)
                                : name_type(kinds, kinds->types->pdata[row->type - 1]);
    g_autofree char *role = name_role(row);
    g_autofree char *label = tk_plugin_kind_label(type, shape_of(type, bit), role);
    TkSite entry = *tk_sites_get(kinds->sites, row->entry);
    guint32 site =
        tk_sites_add_subpart(kinds->sites, entry.function, TK_PART_VALUE,
                             row->slot->local == TK_NO_LOCAL ? 0 : row->slot->local + 1, label);
    if (entry.place_count > 0)
        tk_sites_add_place(kinds->sites, site, entry.places[0].file, entry.places[0].line);
    return site;
}

void tk_java_kinds_add(TkJavaKinds *kinds, const TkKindsRow *row, TkDraft *draft) {
    guint64 start = tk_hash_join(tk_hash_join(0, GPOINTER_TO_SIZE(row->slot)), row->type);
    for (guint64 bits = row->shapes; bits; bits &= bits - 1) {
        guint bit = __builtin_ctzll(bits);
        gpointer key = GSIZE_TO_POINTER(tk_hash_join(start, bit));
        guint32 known = GPOINTER_TO_UINT(g_hash_table_lookup(kinds->known, key));
        if (!known) {
            known = make_site(kinds, row, bit) + 1;
            g_hash_table_insert(kinds->known, key, GUINT_TO_POINTER(known));
        }
        tk_items_add(draft->items[TK_KIND_VALUE_KIND], tk_feature(known - 1, tk_detail_of(0)), 1);
    }
}
