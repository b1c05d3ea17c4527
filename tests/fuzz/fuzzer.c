/* libFuzzer's way in. $FUZZ_TARGET names the target; without it, they are listed. */
#include "fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize size);

static const FuzzTarget *chosen;

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *count, G_GNUC_UNUSED char ***arguments) {
    const char *name = g_getenv("FUZZ_TARGET");
    for (chosen = fuzz_targets; chosen->name; chosen++) {
        if (!name)
            puts(chosen->name);
        else if (g_str_equal(name, chosen->name))
            return 0;
    }
    if (name)
        fprintf(stderr, "there is no target \"%s\"\n", name);
    exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize size) {
    fuzz_run(chosen, bytes, size);
    return 0;
}
