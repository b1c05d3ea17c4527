/* Conditions are negated, forced, shifted by one, and narrowed to 32 bits. The compiler may have
 * turned a condition round, so a forced one is told by the line that it leads to. */
#include "backends/native/kinds.h"
#include "backends/native/mutation/function.h"

#include <string.h>

/* The low four bits of the opcodes of jcc, setcc and cmovcc. The lowest negates. */
enum {
    BELOW = 0x2,
    EQUAL = 0x4,
    BELOW_OR_EQUAL = 0x6,
    SIGN = 0x8,
    PARITY = 0xa,
    LESS = 0xc,
    LESS_OR_EQUAL = 0xe,
    NO_CONDITION = -1,
};

enum {
    ESCAPE = 0x0f,
    SHORT_BRANCH = 0x70,
    NEAR_BRANCH = 0x80,
    SET = 0x90,
    CONDITIONAL_MOVE = 0x40,
    REX = 0x40,
    REX_WIDE = 0x08,
    LARGEST_DISTANCE = 6, /* from a comparison to what uses it */
};

/* Where the byte with the condition is; NO_CONDITION if there is none. */
static int condition_byte(const TkStep *step) {
    const guint8 *opcode = step->instruction->bytes + step->opcode;
    if ((opcode[0] & 0xf0) == SHORT_BRANCH)
        return (int)step->opcode;
    guint family = opcode[0] == ESCAPE ? opcode[1] & 0xf0 : 0;
    return family == NEAR_BRANCH || family == SET || family == CONDITIONAL_MOVE
               ? (int)step->opcode + 1
               : NO_CONDITION;
}

/* Without its negation. */
static int condition_of(const TkStep *step) {
    int position = condition_byte(step);
    return position == NO_CONDITION ? NO_CONDITION : step->instruction->bytes[position] & 0xe;
}

static gboolean is_ordering(int condition) {
    return condition == BELOW || condition == BELOW_OR_EQUAL || condition == SIGN ||
           condition >= LESS;
}

/* The comparison whose flags a step uses; or NULL. */
static const TkStep *find_comparison(const TkMutatedFunction *function, const TkStep *user) {
    const TkStep *step = NULL;
    for (int distance = 1;
         distance <= LARGEST_DISTANCE && (step = tk_step_beside(function, user, -distance));
         distance++) {
        const char *name = step->instruction->mnemonic;
        if (g_str_equal(name, "cmp") || g_str_equal(name, "test") || strstr(name, "comis"))
            return step;
        if (!g_str_has_prefix(name, "mov") && !g_str_equal(name, "lea"))
            break;
    }
    return NULL;
}

/* That the difference of the operands is this. */
static TkMutantNeed need_difference(const TkStep *comparison, int difference) {
    return (TkMutantNeed){TK_KIND_NEAR, comparison ? comparison->comparison : TK_NO_SITE,
                          tk_detail_of(difference), 1};
}

typedef struct {
    char sign[3]; /* empty if it is unknown */
    gboolean is_constant_first;
} Relation;

static const char *next_relation(const char *text) {
    for (; (text = strpbrk(text, "<>")); text += 2) {
        if (text[1] != text[0])
            return text;
    }
    return NULL;
}

/* An unoptimised line has its comparisons in the order of its text. */
static Relation find_relation(const TkMutatedFunction *function, const TkStep *user) {
    guint position = 0;
    guint count = 0;
    for (guint index = 0; index < function->steps->len; index++) {
        const TkStep *step = &g_array_index(function->steps, TkStep, index);
        gboolean counts = step->line == user->line && is_ordering(condition_of(step));
        count += counts;
        position += counts && step < user;
    }
    const char *found = NULL;
    guint signs = 0;
    for (const char *sign = user->line; sign && (sign = next_relation(sign)); sign++)
        found = signs++ == position ? sign : found;
    if (!found || signs != count || (count > 1 && function->function->is_optimised))
        return (Relation){0};
    const char *word = found;
    while (word > user->line && word[-1] == ' ')
        word--;
    while (word > user->line && (g_ascii_isalnum(word[-1]) || strchr("_.'", word[-1])))
        word--;
    return (Relation){{found[0], found[1] == '=' ? '=' : '\0'},
                      g_ascii_isdigit(*word) || *word == '\''};
}

/* `direction` is that in which the limit of a constant moves; 0 between two variables. */
static void add_shifted(const TkMutatedFunction *function, const TkStep *step,
                        TkReplacementCode code, Relation relation, int direction) {
    gboolean is_strict = !relation.sign[1];
    gboolean rises = ((relation.sign[0] == '<') == is_strict) != relation.is_constant_first;
    const char *way = direction > 0 ? "higher" : "lower";
    if (*relation.sign && (direction == 0 || rises == (direction > 0)))
        tk_mutate(function, step, code, "`%s` becomes `%c%s`", relation.sign, relation.sign[0],
                  is_strict ? "=" : "");
    else if (*relation.sign)
        tk_mutate(function, step, code, "the limit of `%s` is one %s", relation.sign, way);
    else if (direction != 0)
        tk_mutate(function, step, code, "the limit of a comparison is one %s", way);
    else
        tk_mutate(function, step, code, "a comparison goes the other way for equal values");
}

static gboolean has_constant(const TkStep *comparison) {
    return comparison && comparison->instruction->id == X86_INS_CMP &&
           comparison->x86->operands[1].type == X86_OP_IMM;
}

/* The compiler writes `x < 10` as `x <= 9` when it likes, so a constant's limit moves both ways. */
static void shift(const TkMutatedFunction *function, const TkStep *step, const TkStep *comparison) {
    int condition = condition_of(step);
    gboolean is_with_zero = comparison->instruction->id == X86_INS_TEST;
    if (condition == SIGN && !is_with_zero)
        return;
    int shifted = condition == SIGN   ? LESS_OR_EQUAL
                  : condition >= LESS ? condition ^ 2
                                      : condition ^ 4;
    int direction = shifted == LESS_OR_EQUAL || shifted == BELOW_OR_EQUAL ? 1 : -1;
    Relation relation = find_relation(function, step);
    TkReplacementCode code = tk_step_copy(step, "shift");
    code.bytes[condition_byte(step)] ^= condition ^ shifted;
    code.need = need_difference(comparison, 0);
    add_shifted(function, step, code, relation,
                is_with_zero || has_constant(comparison) ? direction : 0);

    code = tk_step_copy(comparison, "limit");
    code.need = need_difference(comparison, -direction);
    if (has_constant(comparison) && tk_step_shift_constant(comparison, -direction, &code))
        add_shifted(function, comparison, code, relation, -direction);
}

static void change_compared_constant(const TkMutatedFunction *function, const TkStep *comparison) {
    TkReplacementCode code = tk_step_copy(comparison, "other");
    code.need = need_difference(comparison, 0);
    code.need.details = 3; /* or 1 */
    if (!has_constant(comparison) || comparison->x86->operands[1].imm == 0 ||
        !tk_step_shift_constant(comparison, 1, &code))
        return;
    gint64 value = comparison->x86->operands[1].imm;
    g_autofree char *before = tk_describe_constant(comparison, value);
    g_autofree char *after = tk_describe_constant(comparison, (gint64)((guint64)value + 1));
    tk_mutate(function, comparison, code, "the compared constant %s becomes %s", before, after);
}

static void narrow(const TkMutatedFunction *function, const TkStep *comparison) {
    const guint64 wide = ~((1U << TK_WIRE_UP_TO_32_BITS) - 1);
    TkReplacementCode code = tk_step_copy(comparison, "narrow");
    guint8 *prefix = &code.bytes[comparison->opcode > 0 ? comparison->opcode - 1 : 0];
    gboolean is_with_zero = comparison->instruction->id != X86_INS_CMP ||
                            (has_constant(comparison) && comparison->x86->operands[1].imm == 0);
    /* Most comparisons with zero are those of pointers. */
    if (is_with_zero || (*prefix & 0xf8) != (REX | REX_WIDE))
        return;
    *prefix &= ~REX_WIDE;
    code.need = (TkMutantNeed){TK_KIND_VALUE_KIND, comparison->comparison,
                               tk_detail_of(TK_KINDS_OF_LEFT), wide | wide << TK_KINDS_OF_RIGHT};
    tk_mutate(function, comparison, code, "a comparison looks at only 32 bits");
}

/* The first line that it comes to, other than the step's own; 0 if that takes another decision. */
static guint line_after(const TkMutatedFunction *function, const TkStep *step, guint32 block) {
    const GArray *places =
        block == TK_FLOW_ENTRY ? NULL : function->description->blocks->pdata[block];
    const TkFlowPlace *first = places && places->len > 0 ? (const TkFlowPlace *)places->data : NULL;
    return first && first->file == 0 && first->line != step->place.line ? first->line : 0;
}

static void force(const TkMutatedFunction *function, const TkStep *step, gboolean jumps) {
    guint32 taken = tk_block_successor(function, step->block, !jumps);
    guint32 other = tk_block_successor(function, step->block, jumps);
    TkReplacementCode code = {"stay"};
    if (jumps) {
        code = tk_step_copy(step, "jump");
        gboolean is_short = code.bytes[step->opcode] != ESCAPE;
        memcpy(code.bytes + step->opcode, is_short ? "\xeb" : "\x90\xe9", is_short ? 1 : 2);
    }
    guint32 other_site =
        other == TK_FLOW_ENTRY ? TK_NO_SITE : g_array_index(function->blocks, guint32, other);
    /* No test has run a block that has no site, unless it is test code around inlined code. */
    if (other != TK_FLOW_ENTRY && (other_site != TK_NO_SITE || !function->function->is_optimised))
        code.need =
            (TkMutantNeed){TK_KIND_ARC, g_array_index(function->blocks, guint32, step->block),
                           other_site, other_site != TK_NO_SITE};
    if (line_after(function, step, taken))
        tk_mutate(function, step, code, "a condition always leads to line %u",
                  line_after(function, step, taken));
    else if (line_after(function, step, other))
        tk_mutate(function, step, code, "a condition never leads straight to line %u",
                  line_after(function, step, other));
    else
        tk_mutate(function, step, code, "a condition always goes its %s way",
                  jumps ? "second" : "first");
}

void tk_mutate_conditions(const TkMutatedFunction *function, const TkStep *step) {
    int condition = condition_of(step);
    /* Only the compiler asks for the parity, to tell a NaN. */
    if (condition == NO_CONDITION || condition == PARITY)
        return;
    TkReplacementCode code = tk_step_copy(step, "negate");
    code.bytes[condition_byte(step)] ^= 1;
    tk_mutate(function, step, code, "a condition is negated");
    if (step->instruction->mnemonic[0] == 'j') {
        force(function, step, TRUE);
        force(function, step, FALSE);
    }
    const TkStep *comparison = find_comparison(function, step);
    if (!comparison)
        return;
    if (is_ordering(condition))
        shift(function, step, comparison);
    else if (condition == EQUAL)
        change_compared_constant(function, comparison);
    narrow(function, comparison);
}
