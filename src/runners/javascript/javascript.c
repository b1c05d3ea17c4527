/* JavaScript's runners. The plugin tells of their tests and chooses among them, so they differ
 * only in how their commands look. */
#include "runners/javascript/choice.h"

#define MANAGERS "npm|pnpm|yarn|yarnpkg"
#define VITEST "vitest(\\.mjs|@.*)?"
#define JEST "jest(\\.js|@.*)?|react-scripts|craco"
#define NODE "node(js)?|tsx"

extern const TkBackend tk_javascript_backend;

/* Where the program stands, also behind one that starts it; or NULL. */
static const char *const *find_program(const char *const *command, const char *program) {
    gboolean is_started =
        tk_command_is(command, "npx|pnpx|corepack|env|cross-env|" MANAGERS "|" NODE);
    for (const char *const *word = command; *word && (word == command || is_started); word++) {
        if (tk_command_is(word, program))
            return word;
    }
    return NULL;
}

static gboolean is_vitest(const char *const *command) {
    return find_program(command, VITEST) != NULL;
}

static gboolean is_jest(const char *const *command) {
    return find_program(command, JEST) != NULL;
}

static gboolean is_node(const char *const *command) {
    const char *const *words = find_program(command, NODE);
    return words && g_strv_contains(words, "--test");
}

static gboolean is_npm(const char *const *command) {
    const char *const *words = find_program(command, MANAGERS);
    while (words && *words && !tk_command_is(words, "t|test(:.*)?|run|run-script"))
        words++;
    return words && *words;
}

#define JAVASCRIPT_RUNNER                                                                          \
    .backend = &tk_javascript_backend, .subsets = &tk_javascript_subsets,                          \
    .write_selection = tk_javascript_write_selection
#define COMMON_FLAGS "--(silent|no-color|colors?|coverage|no-coverage|watch=false|no-watch)"

const TkRunner tk_vitest_runner = {
    .name = "vitest",
    .program = VITEST,
    .recognises = is_vitest,
    .idle_words = {COMMON_FLAGS "|run|--run|--(no-)?(isolate|file-parallelism)",
                   "--reporter|--outputFile|--bail|--pool|--max-?[wW]orkers"},
    JAVASCRIPT_RUNNER,
};

const TkRunner tk_jest_runner = {
    .name = "jest",
    .program = JEST,
    .recognises = is_jest,
    .idle_words = {COMMON_FLAGS
                   "|-[ib]|--(runInBand|verbose|ci|bail(=.*)?|no-cache|watchAll=false)",
                   "-w|--maxWorkers|--reporters|--outputFile"},
    JAVASCRIPT_RUNNER,
};

const TkRunner tk_node_runner = {
    .name = "node",
    .recognises = is_node,
    .idle_words = {"--experimental-test-coverage",
                   "--test-(concurrency|reporter|reporter-destination)"},
    JAVASCRIPT_RUNNER,
};

const TkRunner tk_npm_runner = {
    .name = "npm",
    .recognises = is_npm,
    .idle_words = {"run|-s|--silent", NULL},
    JAVASCRIPT_RUNNER,
};
