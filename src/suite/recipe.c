#include "suite/recipe.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

void tk_recipe_free(TkRecipe *recipe) {
    g_free(recipe->backend);
    g_free(recipe->regression);
    g_strfreev(recipe->programs);
    g_strfreev(recipe->words);
    g_free(recipe);
}

guint64 tk_recipe_own_origin(void) {
    g_autofree char *machine = NULL;
    g_file_get_contents("/etc/machine-id", &machine, NULL, NULL);
    g_autofree char *all =
        g_strdup_printf("%s\n%s\n%u", machine ? machine : "", g_get_host_name(), geteuid());
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
    digest[TK_DIGEST_LENGTH] = '\0';
    return g_ascii_strtoull(digest, NULL, 16);
}

struct TkDigests {
    GHashTable *programs; /* by path, size and time */
};

TkDigests *tk_digests_new(void) {
    TkDigests *digests = g_new(TkDigests, 1);
    digests->programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return digests;
}

void tk_digests_free(TkDigests *digests) {
    g_hash_table_unref(digests->programs);
    g_free(digests);
}

/* Programs may be hundreds of megabytes, and the digest only has to notice a rebuild. */
static char *read_program(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file)
        return NULL;
    const Bytef *bytes = (const Bytef *)g_mapped_file_get_contents(file);
    gsize size = g_mapped_file_get_length(file);
    return g_strdup_printf("%08lx%08lx %s", crc32_z(0, bytes, size), adler32_z(1, bytes, size),
                           path);
}

const char *tk_digests_program(TkDigests *digests, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    g_autofree char *key = g_strdup_printf("%s\n%ld %ld.%ld", path, status.st_size,
                                           status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    char *program = g_hash_table_lookup(digests->programs, key);
    if (!program && (program = read_program(path)))
        g_hash_table_insert(digests->programs, g_steal_pointer(&key), program);
    return program;
}

gboolean tk_recipe_has_changed(const TkRecipe *recipe, TkDigests *digests) {
    for (GStrv program = recipe->programs; *program; program++) {
        if (g_strcmp0(tk_digests_program(digests, tk_program_path(*program)), *program) != 0)
            return TRUE;
    }
    return FALSE;
}
