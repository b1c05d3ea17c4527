#include "formats/coverage/import.h"

#include "formats/input_files.h"
#include "util/error.h"
#include "util/strings.h"

typedef struct {
    TkImport *import;
    const TkCoverageFormat *format;
    const GArray *inputs;
    guint *named_accounts;  /* for each input */
    GHashTable *sole_names; /* in how many inputs each name is the only one */
    GHashTable *owners;     /* the input that each test is named after */
    const char *repeated_name;
} Namer;

static const TkAccount *account_at(const TkImport *import, guint number) {
    return &g_array_index(import->coverage->accounts, TkAccount, number);
}

static void give_account(TkImport *import, const char *name, guint account) {
    guint test = 0;
    tk_suite_ensure(import->suite, name);
    tk_suite_find(import->suite, name, &test);
    if (test == import->accounts->len)
        g_ptr_array_add(import->accounts, g_array_new(FALSE, FALSE, sizeof(guint)));
    g_array_append_val(import->accounts->pdata[test], account);
}

static guint count_of(GHashTable *counts, const char *name) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, name));
}

static void count_names(const Namer *namer) {
    guint count = namer->import->coverage->accounts->len;
    for (guint number = 0; number < count; number++)
        namer->named_accounts[account_at(namer->import, number)->input] +=
            account_at(namer->import, number)->name != NULL;
    for (guint number = 0; !namer->format->names_all_tests && number < count; number++) {
        const TkAccount *account = account_at(namer->import, number);
        if (account->name && namer->named_accounts[account->input] == 1)
            g_hash_table_insert(namer->sole_names, account->name,
                                GUINT_TO_POINTER(count_of(namer->sole_names, account->name) + 1));
    }
}

static gboolean mark_outside(const TkImport *import, guint account, GError **error) {
    TkProfile profile = {0};
    tk_coverage_take(import->coverage, account, &profile, error);
    tk_sites_mark_outside(import->suite->sites, profile.sets[TK_KIND_BLOCK]);
    tk_profile_clear(&profile);
    return *error == NULL;
}

static gboolean name_account(Namer *namer, guint number, GError **error) {
    const TkAccount *account = account_at(namer->import, number);
    const TkInputFile *input = &g_array_index(namer->inputs, TkInputFile, account->input);
    guint names = namer->named_accounts[account->input];
    if (!account->name && names > 0)
        return mark_outside(namer->import, number, error);
    if (account->name && (names > 1 || count_of(namer->sole_names, account->name) < 2)) {
        give_account(namer->import, account->name, number);
        return TRUE;
    }
    if (namer->inputs->len == 1)
        return tk_fail(error,
                       "%s names no tests, and is taken to hold a whole run. To get data for each "
                       "test, %s. If it is one test's, name that with --name",
                       input->path, namer->format->recipe);
    const TkInputFile *other = g_hash_table_lookup(namer->owners, input->name);
    if (other)
        return tk_fail(error,
                       "%s and %s would both be the test \"%s\": give the folder that holds both",
                       other->path, input->path, input->name);
    g_hash_table_insert(namer->owners, input->name, (gpointer)input);
    namer->repeated_name = account->name ? account->name : namer->repeated_name;
    give_account(namer->import, input->name, number);
    return TRUE;
}

static gboolean name_accounts(TkImport *import, const TkCoverageFormat *format,
                              const GArray *inputs, GError **error) {
    g_autofree guint *named_accounts = g_new0(guint, inputs->len);
    g_autoptr(GHashTable) sole_names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    Namer namer = {import, format, inputs, named_accounts, sole_names, owners};
    count_names(&namer);
    for (guint number = 0; number < import->coverage->accounts->len; number++) {
        if (!name_account(&namer, number, error))
            return FALSE;
    }
    if (namer.repeated_name)
        g_ptr_array_add(import->warnings,
                        g_strdup_printf("several files call their one test \"%s\", so each is "
                                        "named after its file",
                                        namer.repeated_name));
    return TRUE;
}

static gboolean read_inputs(const TkImport *import, const TkCoverageFormat *format,
                            const GArray *inputs, GError **error) {
    TkCoverage *coverage = import->coverage;
    for (guint index = 0; index < inputs->len; index++, tk_coverage_next_input(coverage)) {
        guint accounts = coverage->accounts->len;
        const char *path = g_array_index(inputs, TkInputFile, index).path;
        g_autofree char *absolute = g_canonicalize_filename(path, NULL);
        coverage->files->origin = (TkNameOrigin){absolute};
        gboolean is_read = format->read(coverage, path, error);
        coverage->files->origin = (TkNameOrigin){0};
        if (!is_read)
            return FALSE;
        /* A test may have run nothing. */
        if (coverage->accounts->len == accounts && inputs->len > 1 && !format->names_all_tests)
            tk_coverage_enter_test(coverage, NULL);
    }
    if (coverage->caveat)
        g_ptr_array_add(import->warnings, g_strdup(coverage->caveat));
    return coverage->accounts->len > 0 ||
           tk_fail(error, "%s holds no data of single tests: %s",
                   g_array_index(inputs, TkInputFile, 0).path, format->recipe);
}

/* An import of nothing must not wipe out the profiles that the store has. */
static gboolean check_code(const TkImport *import, GError **error) {
    g_autoptr(GList) files = g_hash_table_get_values(import->files->by_path);
    const char *left_out = NULL;
    for (const GList *link = files; link; link = link->next) {
        const TkCoveredFile *file = link->data;
        if (file->has_run && (!left_out || strcmp(file->name, left_out) < 0))
            left_out = file->name;
    }
    if (tk_sites_count(import->suite->sites) > 0)
        return TRUE;
    return left_out ? tk_fail(error,
                              "all code that ran is left out as test code, as a library or by "
                              "--exclude, such as %s: name the code under test with --include",
                              left_out)
                    : tk_fail(error, "the files show no code of the project that ran");
}

gboolean tk_import_read(TkImport *import, const TkCoverageFormat *format, const char *const *paths,
                        const TkScope *scope, const char *name, GError **error) {
    import->suite = tk_suite_new();
    import->files = tk_covered_files_new(import->suite->sites, scope);
    import->coverage = tk_coverage_new(import->files);
    import->accounts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    import->warnings = tk_strings_new();
    g_autoptr(GArray) inputs = tk_input_files(paths, format->endings, error);
    if (!inputs || !read_inputs(import, format, inputs, error))
        return FALSE;
    for (guint number = 0; name && number < import->coverage->accounts->len; number++)
        give_account(import, name, number);
    return (name || name_accounts(import, format, inputs, error)) && check_code(import, error);
}

gboolean tk_import_take(gpointer data, guint test, GError **error) {
    const TkImport *import = data;
    const GArray *accounts = import->accounts->pdata[test];
    TkTest *own = import->suite->tests->pdata[test];
    TkProfile *profile = &own->profile;
    own->scope = tk_scope_describe(import->files->scope);
    for (guint index = 0; index < accounts->len; index++) {
        if (!tk_coverage_take(import->coverage, g_array_index(accounts, guint, index), profile,
                              error))
            return FALSE;
    }
    return TRUE;
}

void tk_import_clear(TkImport *import) {
    g_clear_pointer(&import->warnings, g_ptr_array_unref);
    g_clear_pointer(&import->accounts, g_ptr_array_unref);
    g_clear_pointer(&import->coverage, tk_coverage_free);
    g_clear_pointer(&import->files, tk_covered_files_free);
    g_clear_pointer(&import->suite, tk_suite_free);
}
