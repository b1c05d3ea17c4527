#include "backends/native/instrument/compiler.h"

#include "util/error.h"
#include "util/process.h"
#include "util/strings.h"

#include <string.h>

static const char *const launchers[] = {"ccache", "sccache", NULL};
static const char *const source_suffixes[] = {
    ".c",   ".i",  ".cc",  ".cp",  ".cpp",  ".cxx", ".c++",  ".C",    ".h", ".hh",
    ".CPP", ".ii", ".hpp", ".hxx", ".cppm", ".ccm", ".cxxm", ".c++m", NULL};

/* These turn line tables off or disguise them, or need LTO or clang's own assembler. */
static const char *const dropped_prefixes[] = {"-g0",
                                               "-ggdb0",
                                               "-gtoggle",
                                               "-fdebug-prefix-map=",
                                               "-gembed-source",
                                               "-fwhole-program-vtables",
                                               "-fsanitize=cfi",
                                               NULL};

/* Link-time optimisation would generate the code where no assembler is run for it. */
static const char *const common_flags[] = {"-mno-red-zone", "-fno-lto", "-D__TESTKIN__", NULL};
/* Without the last two, gcc would merge functions with equal code, and would count on callees
 * that it has seen to leave the flags alone. */
static const char *const gcc_flags[] = {"-ffixed-r11", "-fno-ipa-icf", "-fno-ipa-ra", NULL};
static const char *const clang_flags[] = {"-fno-integrated-as", "-Qunused-arguments", NULL};

/* A response file or a language option may bring sources that no suffix shows. */
static gboolean may_compile(const char *const *arguments) {
    for (; *arguments; arguments++) {
        const char *suffix = strrchr(*arguments, '.');
        const char *language = g_str_equal(*arguments, "-x") ? arguments[1] : NULL;
        if (!language && g_str_has_prefix(*arguments, "-x"))
            language = *arguments + strlen("-x");
        if (**arguments == '@' || (language && language[0] == 'c') ||
            (**arguments != '-' && suffix && g_strv_contains(source_suffixes, suffix)))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_optimised(const char *const *arguments) {
    const char *level = "-O0";
    for (; *arguments; arguments++) {
        if (g_str_has_prefix(*arguments, "-O"))
            level = *arguments;
    }
    return !g_str_equal(level, "-O0");
}

static char *ask_compiler(const char *compiler, const char *question, GError **error) {
    const char *arguments[] = {compiler, question, NULL};
    TkLaunch launch = {.command = (GStrv)arguments};
    g_auto(TkProcessResult) result = {0};
    if (tk_process_run(&(TkProcessRequest){.launch = &launch, .is_question = TRUE}, &result, error))
        return g_strdup(g_strstrip(result.output->str));
    g_prefix_error(error, "cannot run the compiler: ");
    return NULL;
}

static void add_users_argument(GStrvBuilder *builder, const char *argument) {
    if (tk_has_any_prefix(argument, dropped_prefixes))
        return;
    /* Blocks are named after their source files, so the line tables must hold true paths. */
    g_autofree char *macros_only = g_str_has_prefix(argument, "-ffile-prefix-map=")
                                       ? g_strconcat("-fmacro", argument + strlen("-ffile"), NULL)
                                       : NULL;
    g_strv_builder_add(builder, macros_only ? macros_only : argument);
}

gboolean tk_compiler_command(const char *const *original, const char *support_folder,
                             gboolean is_light, TkCompilerCommand *command, GError **error) {
    g_autofree char *program = g_path_get_basename(original[0]);
    guint words = g_strv_contains(launchers, program) && original[1] ? 2 : 1;
    if (!may_compile(original + words)) {
        command->arguments = g_strdupv((char **)original);
        return TRUE;
    }
    if (g_strv_contains(original, "-mspeculative-load-hardening"))
        return tk_fail(error, "probes would trip -mspeculative-load-hardening: build without it");
    const char *compiler = original[words - 1];
    g_autofree char *version = ask_compiler(compiler, "--version", error);
    command->assembler = version ? ask_compiler(compiler, "-print-prog-name=as", error) : NULL;
    if (!command->assembler)
        return FALSE;
    if (!*command->assembler)
        return tk_fail(error, "%s is neither gcc nor clang: it does not name its assembler",
                       compiler);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *search_first = g_strconcat("-B", support_folder, "/", NULL);
    for (guint index = 0; index < words; index++)
        g_strv_builder_add(builder, original[index]);
    /* Line tables, unless a later option asks for more. */
    g_strv_builder_add_many(builder, search_first, "-g1", NULL);
    const char *const *rest = original + words;
    for (; *rest && !g_str_equal(*rest, "--"); rest++)
        add_users_argument(builder, *rest);
    g_strv_builder_add_many(builder, "-idirafter", support_folder, NULL);
    g_strv_builder_addv(builder, (const char **)common_flags);
    g_strv_builder_addv(builder,
                        (const char **)(strstr(version, "clang") ? clang_flags : gcc_flags));
    if (is_light)
        g_strv_builder_add(builder, "-Wa," TK_ASSEMBLER_LIGHT);
    if (is_optimised(original + words))
        g_strv_builder_add(builder, "-Wa," TK_ASSEMBLER_OPTIMISED);
    g_strv_builder_addv(builder, (const char **)rest);
    command->arguments = g_strv_builder_end(builder);
    return TRUE;
}

void tk_compiler_command_clear(TkCompilerCommand *command) {
    g_clear_pointer(&command->arguments, g_strfreev);
    g_clear_pointer(&command->assembler, g_free);
}
