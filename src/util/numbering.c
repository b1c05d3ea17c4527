#include "util/numbering.h"

enum {
    FIRST_BITS = 8
};

typedef struct {
    guint64 key;
    guint32 number_plus_one; /* 0 in a free cell */
} Cell;

/* Open addressing in 2^bits cells, at most half of them used. */
struct TkNumbering {
    Cell *cells;
    guint bits;
    guint32 size;
};

TkNumbering *tk_numbering_new(void) {
    TkNumbering *numbering = g_new0(TkNumbering, 1);
    numbering->bits = FIRST_BITS;
    numbering->cells = g_new0(Cell, 1 << FIRST_BITS);
    return numbering;
}

void tk_numbering_free(TkNumbering *numbering) {
    g_free(numbering->cells);
    g_free(numbering);
}

static Cell *find_cell(const TkNumbering *numbering, guint64 key) {
    const guint64 golden_ratio = G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    guint64 mixed = key * golden_ratio;
    gsize index = ((mixed ^ mixed >> 32) * golden_ratio) >> (64 - numbering->bits);
    gsize mask = ((gsize)1 << numbering->bits) - 1;
    while (numbering->cells[index].number_plus_one && numbering->cells[index].key != key)
        index = (index + 1) & mask;
    return &numbering->cells[index];
}

static void grow(TkNumbering *numbering) {
    g_autofree Cell *old_cells = numbering->cells;
    gsize old_capacity = (gsize)1 << numbering->bits++;
    numbering->cells = g_new0(Cell, 2 * old_capacity);
    for (gsize index = 0; index < old_capacity; index++) {
        if (old_cells[index].number_plus_one)
            *find_cell(numbering, old_cells[index].key) = old_cells[index];
    }
}

guint32 tk_numbering_add(TkNumbering *numbering, guint64 key) {
    Cell *cell = find_cell(numbering, key);
    if (cell->number_plus_one)
        return cell->number_plus_one - 1;
    *cell = (Cell){key, ++numbering->size};
    if (numbering->size > (gsize)1 << (numbering->bits - 1))
        grow(numbering);
    return numbering->size - 1;
}

guint32 tk_numbering_size(const TkNumbering *numbering) {
    return numbering->size;
}
