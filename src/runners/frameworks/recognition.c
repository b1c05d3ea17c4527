#include "runners/frameworks/recognition.h"

#include "util/strings.h"

#include <elf.h>
#include <sys/stat.h>

/* These hand their last words to the program that they start. Any other command might do anything
 * with a program's name, and with the options that would be added. */
#define WRAPPERS                                                                                   \
    "env|timeout|nice|stdbuf|setarch|taskset|valgrind|xvfb-run|dbus-run-session|libtool"

extern const TkFramework tk_gtest_framework;
extern const TkFramework tk_catch2_v2_framework;
extern const TkFramework tk_catch2_v3_framework;
extern const TkFramework tk_doctest_framework;
extern const TkFramework tk_boost_framework;

/* A program of Catch2 2 also has the marks of 3. One of any other may use GoogleTest's mocks. */
const TkFramework *const tk_frameworks[] = {&tk_catch2_v2_framework, &tk_catch2_v3_framework,
                                            &tk_doctest_framework,   &tk_boost_framework,
                                            &tk_gtest_framework,     NULL};

static const TkFramework *search_file(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    gsize size = file ? g_mapped_file_get_length(file) : 0;
    const char *bytes = size > SELFMAG ? g_mapped_file_get_contents(file) : NULL;
    if (!bytes || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return NULL;
    for (const TkFramework *const *framework = tk_frameworks; *framework; framework++) {
        for (const char *const *mark = (*framework)->marks; *mark; mark++) {
            if (memmem(bytes, size, *mark, strlen(*mark)))
                return *framework;
        }
    }
    return NULL;
}

/* Thousands of jobs may share one large program. */
static const TkFramework *framework_of_file(const char *path) {
    static GMutex mutex;
    static GHashTable *known;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !(status.st_mode & S_IXUSR))
        return NULL;
    g_autofree char *key =
        g_strdup_printf("%ld.%ld %s", status.st_ctim.tv_sec, status.st_ctim.tv_nsec, path);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&mutex);
    known = known ? known : tk_string_table_new();
    if (!g_hash_table_contains(known, key))
        g_hash_table_insert(known, g_strdup(key), (gpointer)search_file(path));
    return g_hash_table_lookup(known, key);
}

/* libtool puts a script in a program's place, and the program in .libs. */
static const TkFramework *framework_of_word(const char *word, const char *folder) {
    g_autofree char *path =
        strchr(word, '/') ? g_canonicalize_filename(word, folder) : g_find_program_in_path(word);
    if (!path)
        return NULL;
    g_autofree char *home = g_path_get_dirname(path);
    g_autofree char *real = g_build_filename(home, ".libs", strrchr(path, '/'), NULL);
    const TkFramework *framework = framework_of_file(path);
    return framework ? framework : framework_of_file(real);
}

static gboolean is_wrapped(const char *const *command) {
    return tk_command_is(command, WRAPPERS) ||
           (tk_command_is(command, "(ba)?sh") && tk_command_is(command + 1, "libtool")) ||
           (tk_command_is(command, "cmake") && g_strcmp0(command[1], "-E") == 0 &&
            g_strcmp0(command[2], "env") == 0);
}

/* A wrapper's own words, up to the next program. */
static gboolean is_passed_over(const char *const *words) {
    return strchr("-0123456789", **words) || strchr(*words, '=') ||
           tk_command_is(words, WRAPPERS) || tk_is_one_of(*words, strlen(*words), "execute x86_64");
}

const TkFramework *tk_framework_find(const TkLaunch *launch, guint *position) {
    const char *const *command = (const char **)launch->command;
    *position = 0;
    if (!command)
        return NULL;
    if (is_wrapped(command)) {
        for (*position = 1; command[*position] && is_passed_over(command + *position);)
            ++*position;
    }
    return command[*position] ? framework_of_word(command[*position], launch->folder) : NULL;
}

const TkRunner *tk_framework_of(const TkLaunch *launch) {
    const TkFramework *framework = tk_framework_find(launch, &(guint){0});
    return framework ? framework->runner : NULL;
}
