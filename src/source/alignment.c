#include "source/alignment.h"

/* Longer stretches count as replaced whole. Any alignment is right; the best is only the most
 * precise. */
enum {
    MOST_CELLS = 1 << 24
};

/* An alignment adds these up. */
typedef enum {
    UNLIKE,
    EQUAL_BUT_FOR_PARTS,
    EQUAL,
} Likeness;

static Likeness likeness(const TkNode *before, const TkNode *after) {
    if (before->kind != after->kind)
        return UNLIKE;
    if (before->hash == after->hash)
        return EQUAL;
    return before->parts && after->parts && before->head_hash == after->head_hash
               ? EQUAL_BUT_FOR_PARTS
               : UNLIKE;
}

static Likeness likeness_at(const TkReplacement *whole, guint old, guint new) {
    return likeness(tk_node_part(whole->before.parent, old),
                    tk_node_part(whole->after.parent, new));
}

static gboolean has_both_sides(const TkReplacement *replacement) {
    return replacement->before.first < replacement->before.end &&
           replacement->after.first < replacement->after.end;
}

static void trim(TkReplacement *whole) {
    while (has_both_sides(whole) &&
           likeness_at(whole, whole->before.first, whole->after.first) == EQUAL) {
        whole->before.first++;
        whole->after.first++;
    }
    while (has_both_sides(whole) &&
           likeness_at(whole, whole->before.end - 1, whole->after.end - 1) == EQUAL) {
        whole->before.end--;
        whole->after.end--;
    }
}

static void add_unless_empty(GArray *replacements, TkReplacement replacement) {
    if (replacement.before.first < replacement.before.end ||
        replacement.after.first < replacement.after.end)
        g_array_append_val(replacements, replacement);
}

/* The most likeness that the nodes from each pair of places onward can have. */
static guint *score_suffixes(const TkReplacement *whole, guint rows, guint columns) {
    guint *scores = g_new0(guint, (gsize)(rows + 1) * (columns + 1));
    for (guint row = rows; row-- > 0;) {
        guint *own = scores + (gsize)row * (columns + 1);
        const guint *below = own + columns + 1;
        for (guint column = columns; column-- > 0;) {
            guint paired = below[column + 1] + likeness_at(whole, whole->before.first + row,
                                                           whole->after.first + column);
            own[column] = MAX(paired, MAX(below[column], own[column + 1]));
        }
    }
    return scores;
}

static void align_parts(GArray *replacements, const TkNode *before, const TkNode *after) {
    TkReplacement whole = {{before, 0, before->parts->len}, {after, 0, after->parts->len}};
    trim(&whole);
    guint rows = whole.before.end - whole.before.first;
    guint columns = whole.after.end - whole.after.first;
    g_autofree guint *scores =
        (gsize)rows * columns <= MOST_CELLS ? score_suffixes(&whole, rows, columns) : NULL;
    TkReplacement rest = whole;
    for (guint row = 0, column = 0; scores && row < rows && column < columns;) {
        guint old = whole.before.first + row;
        guint new = whole.after.first + column;
        const guint *own = scores + (gsize)row * (columns + 1) + column;
        Likeness score = likeness_at(&whole, old, new);
        if (score == UNLIKE || *own != score + own[columns + 2]) {
            if (*own == own[1])
                column++;
            else
                row++;
            continue;
        }
        add_unless_empty(replacements, (TkReplacement){{before, rest.before.first, old},
                                                       {after, rest.after.first, new}});
        if (score == EQUAL_BUT_FOR_PARTS)
            align_parts(replacements, tk_node_part(before, old), tk_node_part(after, new));
        rest.before.first = old + 1;
        rest.after.first = new + 1;
        row++;
        column++;
    }
    add_unless_empty(replacements, rest);
}

GArray *tk_align(const TkNode *before, const TkNode *after) {
    GArray *replacements = g_array_new(FALSE, FALSE, sizeof(TkReplacement));
    align_parts(replacements, before, after);
    return replacements;
}
