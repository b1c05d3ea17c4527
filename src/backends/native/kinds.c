#include "backends/native/kinds.h"

#include "backends/native/wire/recording.h"
#include "util/strings.h"

const char *tk_native_describe_kind(G_GNUC_UNUSED const TkSite *site, guint32 detail) {
    static const char *const sizes[TK_WIRE_NEGATIVE] = {"0",
                                                        "1",
                                                        "2 to 127",
                                                        "128 to 255",
                                                        "9 to 16 bits",
                                                        "17 to 32 bits",
                                                        "33 to 53 bits",
                                                        "over 53 bits"};
    static const char *const floats[] = {"a positive float", "a negative float", "infinity", "NaN"};
    static const char *const turns[] = {"a loop that never runs", "a loop that runs once",
                                        "a loop that runs more than once"};
    guint number = (guint)tk_detail_number(detail);
    guint kind = number % TK_KINDS_OF_RIGHT;
    if (number >= TK_KINDS_OF_LOOP)
        return turns[kind % G_N_ELEMENTS(turns)];
    const char *subject = number >= TK_KINDS_OF_RESULT ? "result" : "operand";
    g_autofree char *text = NULL;
    if (kind >= TK_WIRE_POSITIVE_FLOAT)
        text = g_strdup_printf("%s as an operand", floats[kind % G_N_ELEMENTS(floats)]);
    else if (kind == TK_WIRE_NEGATIVE)
        text = g_strdup_printf("a negative %s", subject);
    else if (kind > TK_WIRE_NEGATIVE)
        text = g_strdup_printf("a negative %s of size %s", subject, sizes[kind - TK_WIRE_NEGATIVE]);
    else
        text = g_strdup_printf("%s %s of %s", *subject == 'o' ? "an" : "a", subject, sizes[kind]);
    return tk_intern_text(text);
}
