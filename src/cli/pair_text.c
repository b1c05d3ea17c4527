#include "cli/pair_text.h"

#include "advise/caveats.h"
#include "advise/eligibility.h"
#include "cli/labels.h"
#include "cli/messages.h"
#include "measure/difference.h"
#include "measure/facts/assertions.h"
#include "patch/excerpts.h"
#include "verify/reasons.h"

#include <stdio.h>

enum {
    ITEMS_SHOWN = 4,
    SOURCE_LINES_SHOWN = 16,
    VALUES_SHOWN = 8,
    LONGEST_VALUE = 40,
};

static const char letters[] = "AB";

typedef struct {
    const TkPairText *pair;
    TkExcerpts *excerpts;
    gboolean has_folded;
} Printer;

static void print_verdict(const TkPairText *pair, guint side) {
    const TkPairSide *own = &pair->sides[side];
    TkFinding finding =
        tk_finding_of_pair(pair->verifier, (TkFlag){own->number, pair->sides[!side].number});
    g_autofree char *reason = tk_finding_reason(pair->verifier, &finding);
    char test = letters[side];
    char keeper = letters[!side];
    g_autofree char *ineligible = tk_ineligible_test_phrase(tk_eligibility(own->test));
    if (ineligible)
        tk_say_hanging("%c stays, as %s.", test, ineligible);
    else if (reason)
        tk_say_hanging("%c stays: %s.", test, reason);
    else if (tk_eligibility(own->other) != TK_ELIGIBLE)
        tk_say_hanging("%c stays, as %c can cover no test.", test, keeper);
    else if (!tk_is_verified(finding.verdict))
        tk_say_hanging("%c runs nothing that %c does not, but was not checked on %s mutants.", test,
                       keeper, finding.verdict == TK_VERDICT_CANDIDATE ? "any" : "all its");
    else
        tk_say_hanging("%c is %s %c, which kills all that it kills: %u of %u mutants.%s", test,
                       finding.verdict == TK_VERDICT_COPY ? "a copy of" : "subsumed by", keeper,
                       finding.killed, finding.tried,
                       own->excess.cost > pair->threshold
                           ? " But its cost is above the threshold, so \"redundant\" keeps it."
                           : "");
}

/* Returns how many of some items to show. */
static guint fold(Printer *printer, guint count, guint most) {
    gboolean is_folded = !printer->pair->shows_all && count > most + 1;
    printer->has_folded |= is_folded;
    return is_folded ? most : count;
}

/* Its end has the assertions. */
static void print_source(Printer *printer, guint side) {
    const TkPairSide *own = &printer->pair->sides[side];
    g_autofree char *place = tk_label_place(own->test);
    g_auto(GStrv) lines = tk_excerpt_of(printer->excerpts, own->number);
    guint count = lines ? g_strv_length(lines) : 0;
    guint shown = fold(printer, count, SOURCE_LINES_SHOWN);
    if (place || lines)
        putchar('\n');
    if (place || lines)
        tk_say_hanging("%c %s%s", letters[side], place ? "is at " : "runs", place ? place : "");
    for (guint index = 0; index < count; index++) {
        if (index == shown / 2 && shown < count) {
            tk_say("  ... %u lines", count - shown);
            index += count - shown;
        }
        tk_say_hanging("%s%s", *lines[index] ? "  " : "", lines[index]);
    }
}

static void print_values(Printer *printer) {
    const TkPairSide *sides = printer->pair->sides;
    gboolean has_heading = FALSE;
    for (guint side = 0; side < 2; side++) {
        g_autoptr(GPtrArray) values =
            tk_excerpt_own_values(printer->excerpts, sides[side].number, sides[!side].number);
        g_autoptr(GString) list = g_string_new(NULL);
        guint shown = fold(printer, values->len, VALUES_SHOWN);
        for (guint index = 0; index < shown; index++) {
            g_autofree char *value = g_utf8_make_valid(values->pdata[index], -1);
            g_autofree char *start =
                g_utf8_substring(value, 0, MIN(g_utf8_strlen(value, -1), LONGEST_VALUE));
            tk_list_append(list, "%s%s", start, strlen(start) < strlen(value) ? "..." : "");
        }
        if (shown < values->len)
            g_string_append_printf(list, " and %u more", values->len - shown);
        if (shown > 0 && !has_heading)
            puts("\nValues that differ");
        has_heading |= shown > 0;
        if (shown > 0)
            tk_say_hanging("  %c: %s", letters[side], list->str);
    }
}

/* `deed` says what only this test does. */
static void print_list(Printer *printer, guint side, const char *deed, const GPtrArray *items) {
    if (items->len == 0)
        return;
    putchar('\n');
    tk_say_hanging("Only %c %s", letters[side], deed);
    guint shown = fold(printer, items->len, ITEMS_SHOWN);
    for (guint index = 0; index < shown; index++)
        tk_say_hanging("  %s", (const char *)items->pdata[index]);
    if (shown < items->len)
        tk_say("  ... and %u more", items->len - shown);
}

static GPtrArray *describe_kills(const TkPairSide *side) {
    GPtrArray *texts = tk_strings_new();
    for (guint index = 0; index < side->kills->len; index++)
        g_ptr_array_add(texts, tk_mutant_describe(side->kills->pdata[index]));
    return texts;
}

static GPtrArray *describe_lines(const TkPairSide *side) {
    GPtrArray *texts = tk_strings_new();
    g_autoptr(GArray) lines = tk_difference_by_line(side->differences);
    for (guint index = 0; index < lines->len; index++) {
        const TkDifference *row = &g_array_index(lines, TkDifference, index);
        g_autofree char *place = tk_place_describe(row->place);
        tk_strings_add(texts, "%s%s%s%s%s", place ? place : "", row->function ? " in " : "",
                       row->function ? row->function->name : "", place ? ": " : "", row->detail);
    }
    return texts;
}

static void print_differences(Printer *printer, guint side) {
    const TkPairSide *own = &printer->pair->sides[side];
    g_autoptr(GPtrArray) kills = describe_kills(own);
    g_autoptr(GPtrArray) kinds =
        tk_kinds_alone(printer->pair->verifier, own->number, printer->pair->sides[!side].number);
    g_autoptr(GPtrArray) assertions = tk_assertions_of(own->test, own->other);
    g_autoptr(GPtrArray) lines = describe_lines(own);
    g_autofree char *deed = g_strdup_printf("has in its profile, at cost %.2f", own->excess.cost);
    print_list(printer, side, "kills", kills);
    print_list(printer, side, "meets", kinds);
    print_list(printer, side,
               tk_assertions_are_known(own->test) ? "asserts" : "asserts, as far as it was traced",
               assertions);
    print_list(printer, side, deed, lines);
}

void tk_pair_print(const TkPairText *pair) {
    const TkPairSide *sides = pair->sides;
    g_autoptr(TkExcerpts) excerpts = tk_excerpts_new(tk_verifier_suite(pair->verifier), pair->root);
    Printer printer = {pair, excerpts};
    for (guint side = 0; side < 2; side++)
        tk_say_hanging("%c: %s", letters[side], sides[side].test->name);
    putchar('\n');
    print_verdict(pair, 0);
    print_verdict(pair, 1);
    print_source(&printer, 0);
    print_source(&printer, 1);
    print_values(&printer);
    print_differences(&printer, 0);
    print_differences(&printer, 1);
    putchar('\n');
    if (printer.has_folded)
        tk_say("--all shows what is folded.");
    if (tk_test_is_whole(sides[0].test) && tk_test_is_whole(sides[1].test)) {
        if (sides[0].kills->len + sides[1].kills->len == 0)
            tk_say("They kill the same mutants.");
    } else if (!tk_assertions_are_known(sides[0].test) || !tk_assertions_are_known(sides[1].test)) {
        tk_say("A profile cannot see what a test asserts.");
    }
    tk_say("Coverage of A against B: %s", sides[0].relation);
}
