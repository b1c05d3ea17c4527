#include "cli/picture_options.h"

#include "cli/messages.h"
#include "report/map.h"
#include "util/error.h"

#include <stdio.h>
#include <string.h>

void tk_picture_flags_clear(TkPictureFlags *flags) {
    g_free(flags->output);
    g_free(flags->rows);
}

GOptionEntry tk_output_option(TkPictureFlags *flags) {
    return (GOptionEntry){"output",
                          'o',
                          .arg = G_OPTION_ARG_FILENAME,
                          &flags->output,
                          "The file to write; - for standard output",
                          "FILE"};
}

GOptionEntry tk_rows_option(TkPictureFlags *flags) {
    return (GOptionEntry){"rows", .arg = G_OPTION_ARG_FILENAME, &flags->rows,
                          "Draw more tests than this as so many clusters", "N"};
}

gboolean tk_picture_flags_read(const TkPictureFlags *flags, const TkOptions *options, guint *rows,
                               GError **error) {
    const guint decimal = 10;
    guint64 number = *rows;
    if (flags->rows &&
        !g_ascii_string_to_unsigned(flags->rows, decimal, 1, TK_MOST_ROWS, &number, NULL))
        return tk_fail(error, "--rows takes a number from 1 to %d, not \"%s\"", TK_MOST_ROWS,
                       flags->rows);
    *rows = (guint)number;
    if (!flags->output || !*flags->output)
        return tk_fail(error, "name the file to write with -o FILE");
    return g_str_equal(flags->output, "-") ||
           tk_options_check_output(options, flags->output, error);
}

gboolean tk_picture_write(const TkPictureFlags *flags, const char *text, GError **error) {
    if (g_str_equal(flags->output, "-")) {
        fputs(text, stdout);
        return TRUE;
    }
    if (!tk_file_replace(flags->output, text, error))
        return FALSE;
    const double kilobyte = 1000;
    tk_notice("wrote %s (%.0f kB)", flags->output, (double)strlen(text) / kilobyte);
    return TRUE;
}
