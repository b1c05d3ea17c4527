/* Cargo starts this in place of rustc for the crates of its workspace. rustc has an assembler of
 * its own, so it is asked for the assembly too, and the object is made again from that, with
 * probes. For a library that happens afterwards, within its archive. A program is linked by rustc,
 * which therefore starts this once more, as its linker. */
#include "backends/native/instrument/compiler.h"
#include "backends/rust/wrapper/assembly.h"
#include "util/error.h"
#include "util/launch.h"
#include "util/strings.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

/* For the second start. */
#define LINKER_VARIABLE "TESTKIN_RUST_LINKER"
#define STEM_VARIABLE "TESTKIN_RUST_STEM"
#define OPTIMISED_VARIABLE "TESTKIN_RUST_OPTIMISED"

/* Of several like options the last one counts. Probes need a stack without a red zone. */
static const char *const own_options[] = {
    "--emit=asm,llvm-ir", "-Ccodegen-units=1",          "-Cdebuginfo=line-tables-only",
    "-Cdwarf-version=4",  "-Csplit-debuginfo=off",      "-Cstrip=none",
    "-Cno-redzone=yes",   "-Cforce-frame-pointers=yes", NULL};
static const TkOptionWords dropped_options = {"-Cincremental=.*", "--remap-path-prefix"};

static gboolean run(const char *const *command, GStrv environment, GError **error) {
    int status = 0;
    return g_spawn_sync(NULL, (GStrv)command, environment,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                            G_SPAWN_CHILD_INHERITS_STDIN,
                        NULL, NULL, NULL, NULL, &status, error) &&
           g_spawn_check_wait_status(status, error);
}

static gboolean become(const char *const *command, GError **error) {
    execvp(command[0], (GStrv)command);
    return tk_fail(error, "cannot run %s: %s", command[0], g_strerror(errno));
}

/* The value of -C NAME=VALUE, in one word or two; or NULL. */
static const char *code_option(const char *const *words, const char *start) {
    const char *value = NULL;
    for (; *words; words++) {
        const char *option = *words + (g_str_has_prefix(*words, "-C") ? strlen("-C") : 0);
        value = g_str_has_prefix(option, start) ? option + strlen(start) : value;
    }
    return value;
}

static gboolean take_file(const char *stem, const char *ending, char **text, GError **error) {
    g_autofree char *path = g_strconcat(stem, ending, NULL);
    return g_file_get_contents(path, text, NULL, error) && (g_unlink(path), TRUE);
}

/* Returns its path, which is where rustc has put its own: that is named after the unit of code. */
static char *make_object(const char *stem, const char *self, GError **error) {
    g_autofree char *text = NULL;
    g_autofree char *bitcode = NULL;
    if (!take_file(stem, ".s", &text, error) || !take_file(stem, ".ll", &bitcode, error))
        return NULL;
    const char *unit = strchr(text, '"');
    unit = unit ? unit + 1 : "";
    g_autofree char *object =
        g_strdup_printf("%s.%.*s.rcgu.o", stem, (int)strcspn(unit, "\""), unit);
    g_autofree char *source = g_strconcat(stem, ".testkin.s", NULL);
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *assembler = g_build_filename(folder, "as", NULL);
    g_autoptr(GString) assembly = tk_rust_assembly(text, bitcode);
    g_setenv(TK_ASSEMBLER_VARIABLE, "as", TRUE);
    const char *command[] = {
        assembler, "--64", "-o",
        object,    source, g_getenv(OPTIMISED_VARIABLE) ? TK_ASSEMBLER_OPTIMISED : NULL,
        NULL};
    if (!g_file_set_contents_full(source, assembly->str, -1, G_FILE_SET_CONTENTS_NONE, 0600,
                                  error) ||
        !run(command, NULL, error))
        return NULL;
    g_unlink(source);
    return g_steal_pointer(&object);
}

/* An entry for the PATH, whose `cc` starts this program. The caller frees it. */
static char *folder_of_linker(const char *self) {
    g_autofree char *folder = g_path_get_dirname(self);
    return g_strconcat(folder, "/rust:", NULL);
}

static gboolean link_program(const char **words, const char *self, GError **error) {
    g_autofree char *object = make_object(g_getenv(STEM_VARIABLE), self, error);
    g_autofree char *entry = folder_of_linker(self);
    g_autoptr(GString) path = g_string_new(g_getenv("PATH"));
    g_string_replace(path, entry, "", 1);
    g_setenv("PATH", path->str, TRUE);
    words[0] = g_getenv(LINKER_VARIABLE);
    return object && become(words, error);
}

/* A shared library that is made beside it stays without probes. */
static gboolean mend_library(const char *folder, const char *name, const char *stem,
                             const char *self, GError **error) {
    g_autofree char *library = g_strdup_printf("%s/lib%s.rlib", folder, name);
    g_autofree char *object = make_object(stem, self, error);
    return object && run((const char *[]){"ar", "r", library, object, NULL}, NULL, error) &&
           (g_unlink(object), TRUE);
}

static gboolean has_word_with(const char *const *words, const char *pattern) {
    while (*words && !g_regex_match_simple(pattern, *words, G_REGEX_RAW, 0))
        words++;
    return *words != NULL;
}

static GStrv command_with_assembly(const char *const *words, const char *linker) {
    g_auto(GStrv) kept = tk_words_without(words, dropped_options);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    for (GStrv word = kept; *word; word++) {
        if (g_str_equal(*word, "-C") && word[1] && g_str_has_prefix(word[1], "incremental="))
            word++;
        else
            g_strv_builder_add(command, *word);
    }
    g_strv_builder_addv(command, (const char **)own_options);
    g_autofree char *option = linker ? g_strconcat("-Clinker=", linker, NULL) : NULL;
    if (option)
        g_strv_builder_add_many(command, option, "-Clinker-flavor=gcc", NULL);
    return g_strv_builder_end(command);
}

/* Build scripts and macros run within the build. */
static gboolean compile(const char *const *words, const char *self, GError **error) {
    const char *crate = tk_option_value(words, "--crate-name");
    const char *folder = tk_option_value(words, "--out-dir");
    if (!crate || !folder || !has_word_with(words, "^--emit=.*link") ||
        g_str_has_prefix(crate, "build_script_") || has_word_with(words, "^proc-macro$"))
        return become(words, error);
    const char *suffix = code_option(words, "extra-filename=");
    const char *linker = code_option(words, "linker=");
    const char *level = code_option(words, "opt-level=");
    g_autofree char *name = g_strconcat(crate, suffix, NULL);
    g_autofree char *stem = g_build_filename(folder, name, NULL);
    gboolean is_library = has_word_with(words, "^r?lib$") && !g_strv_contains(words, "--test");
    if (level && !g_str_equal(level, "0"))
        g_setenv(OPTIMISED_VARIABLE, "1", TRUE);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), STEM_VARIABLE, stem, TRUE);
    environment = g_environ_setenv(environment, LINKER_VARIABLE, linker ? linker : "cc", TRUE);
    g_autofree char *entry = folder_of_linker(self);
    g_autofree char *path = g_strconcat(is_library ? "" : entry, g_getenv("PATH"), NULL);
    environment = g_environ_setenv(environment, "PATH", path, TRUE);
    g_auto(GStrv) command = command_with_assembly(words, linker && !is_library ? self : NULL);
    return run((const char **)command, environment, error) &&
           (!is_library || mend_library(folder, name, stem, self, error));
}

int main(int count, char **words) {
    g_autoptr(GError) error = NULL;
    g_autofree char *self = g_file_read_link("/proc/self/exe", &error);
    if (self && g_getenv(LINKER_VARIABLE))
        link_program((const char **)words, self, &error);
    else if (self && count > 1 && compile((const char **)words + 1, self, &error))
        return 0;
    if (!error || error->domain != G_SPAWN_EXIT_ERROR)
        fprintf(stderr, "testkin: %s\n", error ? error->message : "Cargo runs this around rustc");
    return 1;
}
