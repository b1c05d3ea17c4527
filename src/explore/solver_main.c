/* Z3 in a process of its own, so that a query that hangs or crashes costs only itself, and so that
 * testkin needs no Z3 for anything else.
 *
 * It reads pairs of SMT-LIB texts, each ending in NUL: a query, and what to ask if that is
 * satisfiable. It answers each pair with one record, and with one before the first. */
#include "backends/jvm/classfile/bytes.h"
#include "backends/jvm/wire/java_trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <z3.h>

static void answer(FILE *output, const char *text) {
    TkBuffer record = {0};
    tk_buffer_record(&record, 0, text, strlen(text));
    fwrite(record.bytes, 1, record.size, output);
    fflush(output);
    tk_buffer_clear(&record);
}

int main(void) {
    FILE *output = fdopen(TK_WORKER_DESCRIPTOR, "w");
    if (!output)
        return EXIT_FAILURE;
    Z3_config configuration = Z3_mk_config();
    Z3_context context = Z3_mk_context(configuration);
    Z3_del_config(configuration);
    Z3_set_error_handler(context, NULL);
    answer(output, "");
    char *texts[2] = {0};
    size_t sizes[2] = {0};
    while (getdelim(&texts[0], &sizes[0], '\0', stdin) > 0 &&
           getdelim(&texts[1], &sizes[1], '\0', stdin) > 0) {
        const char *verdict = Z3_eval_smtlib2_string(context, texts[0]);
        answer(output,
               strcmp(verdict, "sat\n") == 0 ? Z3_eval_smtlib2_string(context, texts[1]) : verdict);
    }
    free(texts[0]);
    free(texts[1]);
    Z3_del_context(context);
    return fclose(output) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
