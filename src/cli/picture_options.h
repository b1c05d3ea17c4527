/* What `report` and `plot` have in common: where the picture goes, and how many rows it has. */
#pragma once

#include "cli/options.h"

/* As they were typed; NULL if they were not. */
typedef struct {
    char *output;
    char *rows;
} TkPictureFlags;

void tk_picture_flags_clear(TkPictureFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkPictureFlags, tk_picture_flags_clear)

GOptionEntry tk_output_option(TkPictureFlags *flags);
GOptionEntry tk_rows_option(TkPictureFlags *flags);

/* Leaves `rows` alone without --rows. Refuses an output that is missing, or could not be written.
 */
gboolean tk_picture_flags_read(const TkPictureFlags *flags, const TkOptions *options, guint *rows,
                               GError **error);
gboolean tk_picture_write(const TkPictureFlags *flags, const char *text, GError **error);
