#include "runners/advice.h"

#define BY_LCOV "write an LCOV file for each test, and see \"testkin import --help\""

typedef struct {
    const char *name;
    const char *programs;     /* a regular expression */
    const char *project_file; /* likewise */
    const char *advice;
} Language;

static const Language languages[] = {
    {"Python",
     "(python|pypy)[\\d.]*|py\\.?test|nose2|nosetests|trial|behave|django-admin|.*\\.py|uv|poetry|"
     "hatch|pdm",
     "pyproject\\.toml|setup\\.(py|cfg)|tox\\.ini",
     "give the test runner's own command, as in \"testkin record -- pytest\" or \"-- python -m "
     "unittest\""},
    {"Go", "go|gotestsum|ginkgo", "go\\.mod",
     "give Go's own command, as in \"testkin record -- go test ./...\""},
    {"Java", "sbt|ant|lein|kotlin|scala|groovy", "pom\\.xml|build\\.(gradle(\\.kts)?|xml|sbt)",
     "give a command that runs JUnit or TestNG, as in \"testkin record -- mvn test\""},
    {"JavaScript", "node(js)?|np[mx]|pnpm|yarn|bunx?|deno|jest|vitest|mocha|.*\\.[cm]?[jt]s",
     "package\\.json",
     "give a command of Vitest, Jest or \"node --test\", as in \"testkin record -- npx vitest "
     "run\" or \"-- npm test\""},
    {"Rust", "cargo(-nextest)?|cross", "Cargo\\.toml",
     "give Cargo's own command, as in \"testkin record -- cargo test\" or \"-- cargo nextest "
     "run\""},
    {"Ruby", "ruby|rspec|rake|bundle|rails", "Gemfile",
     "testkin cannot record them itself; with SimpleCov, " BY_LCOV},
    {".NET", "dotnet", ".*\\.(sln|[cf]sproj)",
     "testkin cannot record them itself; with Coverlet, " BY_LCOV},
    {"PHP", "php|phpunit|pest|composer", "composer\\.json",
     "testkin cannot record them itself; " BY_LCOV},
    {"Swift", "swift", "Package\\.swift",
     "testkin cannot record them itself; with llvm-cov, " BY_LCOV},
};

#define NATIVE_PROJECT_FILE "CMakeLists\\.txt|meson\\.build|configure\\.ac|.*\\.(c|cc|cpp|h)"
/* These say nothing of a language themselves. */
#define STARTERS "env|time|timeout|nice|xvfb-run|(ba|da|z)?sh|g?make|just|task|.*\\.sh"

/* The first word that names a program of a language, also within a shell's script. */
static const Language *language_of_command(GStrv command) {
    g_autofree char *line = g_strjoinv(" ", command);
    g_auto(GStrv) words = g_strsplit_set(line, " ;&|()\n", -1);
    gboolean may_start_others = tk_command_is((const char **)command, STARTERS);
    for (GStrv word = words; *word && (word == words || may_start_others); word++) {
        for (gsize index = 0; index < G_N_ELEMENTS(languages); index++) {
            if (tk_command_is((const char **)word, languages[index].programs))
                return &languages[index];
        }
    }
    return NULL;
}

/* A folder that also holds C or C++ may well test that. */
static const Language *language_of_folder(const char *path) {
    const Language *found = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name[2] = {NULL}; folder && (name[0] = g_dir_read_name(folder));) {
        if (tk_command_is(name, NATIVE_PROJECT_FILE))
            return NULL;
        for (const Language *own = languages; own < languages + G_N_ELEMENTS(languages); own++)
            found = tk_command_is(name, own->project_file) && (!found || own < found) ? own : found;
    }
    return found;
}

char *tk_advice_for_language(const TkLaunch *launch) {
    if (!launch->command || launch->listed_by)
        return NULL;
    const Language *language = language_of_command(launch->command);
    if (!language && tk_command_is((const char **)launch->command, STARTERS))
        language = language_of_folder(launch->folder);
    return language
               ? g_strdup_printf("the tests seem to be in %s: %s", language->name, language->advice)
               : NULL;
}
