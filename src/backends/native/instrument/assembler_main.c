/* The program that compilers run as `as` under `testkin cc`: see
 * backends/native/instrument/compiler.h. */
#include "backends/native/instrument/compiler.h"
#include "backends/native/instrument/rewrite.h"
#include "backends/native/wire/description.h"
#include "util/error.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *const options_with_value[] = {
    "-o", "-I", "--defsym", "--MD", "-MD", "--debug-prefix-map", NULL};
static const char *const other_targets[] = {"--32", "--x32", NULL};

typedef struct {
    GPtrArray *options;
    const char *input;
    guint flags;
    gboolean is_other_target;
} Request;

static void read_request(char **arguments, Request *request) {
    for (; *arguments; arguments++) {
        const char *argument = *arguments;
        if (g_str_equal(argument, TK_ASSEMBLER_LIGHT)) {
            request->flags &= ~TK_WIRE_FULL;
        } else if (g_str_equal(argument, TK_ASSEMBLER_OPTIMISED)) {
            request->flags |= TK_WIRE_OPTIMISED;
        } else if (argument[0] != '-' && argument[0] != '@') {
            request->input = argument;
        } else if (!g_str_equal(argument, "-")) {
            request->is_other_target |= g_strv_contains(other_targets, argument);
            g_ptr_array_add(request->options, *arguments);
            if (g_strv_contains(options_with_value, argument) && arguments[1])
                g_ptr_array_add(request->options, *++arguments);
        }
    }
}

static char *runtime_path(GError **error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    g_autofree char *folder = program ? g_path_get_dirname(program) : NULL;
    return folder ? g_build_filename(folder, "runtime.s", NULL) : NULL;
}

static gboolean replace_standard_input(const char *text, gsize size, GError **error) {
    int file = memfd_create("assembly", 0);
    gssize written = 0;
    for (gsize done = 0; file >= 0 && written >= 0 && done < size; done += written)
        written = pwrite(file, text + done, size - done, (off_t)done);
    if (file < 0 || written < 0 || dup2(file, STDIN_FILENO) < 0)
        return tk_fail(error, "cannot hold the instrumented assembly: %s", g_strerror(errno));
    return TRUE;
}

/* Returns only on failure. */
static gboolean assemble(char **arguments, GError **error) {
    const char *assembler = g_getenv(TK_ASSEMBLER_VARIABLE);
    if (!assembler)
        return tk_fail(error, "this assembler only works under \"testkin cc\"");
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_ptr_array_add(command, (char *)assembler);
    Request request = {.options = command, .input = "/dev/stdin", .flags = TK_WIRE_FULL};
    read_request(arguments, &request);

    g_autofree char *text = NULL;
    gsize size = 0;
    g_autofree char *runtime = runtime_path(error);
    if (!runtime || !g_file_get_contents(request.input, &text, &size, error))
        return FALSE;
    g_autoptr(GString) rewritten = tk_rewrite(text, size, request.flags, error);
    if (*error)
        return FALSE;
    if (rewritten && request.is_other_target)
        return tk_fail(error, "only x86-64 code can be instrumented: build without -m32 or -mx32");
    g_autoptr(GString) untouched = rewritten ? NULL : g_string_new_len(text, (gssize)size);
    GString *output = rewritten ? rewritten : untouched;
    /* clang writes an empty section of this type for C++20, and GNU as would warn of it. */
    g_string_replace(output, "\"e\",@llvm_linker_options", "\"e\",@progbits", 1);
    if (!replace_standard_input(output->str, output->len, error))
        return FALSE;

    g_ptr_array_add(command, "-");
    g_ptr_array_add(command, rewritten ? runtime : NULL);
    g_ptr_array_add(command, NULL);
    execvp(assembler, (char **)command->pdata);
    return tk_fail(error, "cannot run %s: %s", assembler, g_strerror(errno));
}

int main(int count, char **arguments) {
    (void)count;
    g_autoptr(GError) error = NULL;
    assemble(arguments + 1, &error);
    fprintf(stderr, "testkin: %s\n", error->message);
    return 2;
}
