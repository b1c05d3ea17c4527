/* The page's data comes in parcels, which it opens when it first needs them. page/types.d.ts says
 * what each holds. They are deflated and encoded in base 64, so no text of the user's is ever
 * parsed as markup. */
#pragma once

#include "formats/json_file.h"

/* Each adds one element to `page`. */
void tk_parcel_add_bytes(GString *page, const char *name, const void *bytes, gsize size);
void tk_parcel_add(GString *page, const char *name, const json_t *value);

/* As tables spell it, so that commands take a copied name. NULL gives "". */
json_t *tk_parcel_text(const char *text);
/* Only for showing: `%` stays as it is. */
json_t *tk_parcel_prose(const char *text);
/* NAN gives null. */
json_t *tk_parcel_real(double number);
