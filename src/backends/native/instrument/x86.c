#include "backends/native/instrument/x86.h"

#include "util/strings.h"

#include <string.h>

/* Every instruction that reads the flags must be here: a miss would corrupt programs. */
static const char *const flag_reader_prefixes[] = {
    "j",   "set", "cmov", "fcmov", "cfcmov", "adc",  "adox",  "sbb", "rcl",
    "rcr", "cmc", "lahf", "pushf", "loop",   "ccmp", "ctest", NULL};

/* A miss here only costs speed. */
static const char *const flag_writers[] = {"cmp", "test", "add", "sub", "and",  "or", "xor",
                                           "neg", "imul", "mul", "div", "idiv", NULL};

static const char *const floating_comparisons[] = {"comiss", "comisd", "ucomiss", "ucomisd", NULL};

/* The operand size if `mnemonic` is `stem` with a size suffix, else 0. */
static guint sized(const char *mnemonic, const char *stem) {
    static const char suffixes[] = "bwlq";
    gsize length = strlen(stem);
    if (strncmp(mnemonic, stem, length) != 0 || !mnemonic[length] || mnemonic[length + 1])
        return 0;
    const char *suffix = strchr(suffixes, mnemonic[length]);
    return suffix ? 1U << (suffix - suffixes) : 0;
}

static gboolean is_instruction(const char *mnemonic, const char *stem) {
    return g_str_equal(mnemonic, stem) || sized(mnemonic, stem);
}

static gboolean is_floating_comparison(const char *mnemonic) {
    return g_strv_contains(floating_comparisons, mnemonic + (mnemonic[0] == 'v'));
}

TkTransfer tk_x86_transfer(const TkLine *line) {
    if (line->kind != TK_LINE_INSTRUCTION)
        return TK_TRANSFER_NEXT;
    if (is_instruction(line->word, "jmp"))
        return line->operands[0] == '*' ? TK_TRANSFER_INDIRECT_JUMP : TK_TRANSFER_JUMP;
    if (line->word[0] == 'j')
        return TK_TRANSFER_BRANCH;
    if (is_instruction(line->word, "call"))
        return TK_TRANSFER_CALL;
    if (is_instruction(line->word, "ret") || g_str_equal(line->word, "ud2"))
        return TK_TRANSFER_STOP;
    return TK_TRANSFER_NEXT;
}

gboolean tk_x86_is_direct_jump(const TkLine *line) {
    TkTransfer flow = tk_x86_transfer(line);
    return flow == TK_TRANSFER_JUMP || flow == TK_TRANSFER_BRANCH;
}

TkUse tk_x86_flags_use(const TkLine *line) {
    TkTransfer flow = tk_x86_transfer(line);
    if (line->kind != TK_LINE_INSTRUCTION || flow == TK_TRANSFER_JUMP ||
        flow == TK_TRANSFER_INDIRECT_JUMP)
        return TK_USE_NONE;
    if (flow == TK_TRANSFER_CALL || flow == TK_TRANSFER_STOP || is_floating_comparison(line->word))
        return TK_USE_OVERWRITES;
    for (const char *const *prefix = flag_reader_prefixes; *prefix; prefix++) {
        if (g_str_has_prefix(line->word, *prefix))
            return TK_USE_READS;
    }
    for (const char *const *stem = flag_writers; *stem; stem++) {
        if (sized(line->word, *stem))
            return TK_USE_OVERWRITES;
    }
    return TK_USE_NONE;
}

gboolean tk_x86_is_preserving_call(const TkLine *line) {
    return strstr(line->operands, "@tlscall") || strstr(line->operands, "@TLSCALL") ||
           strstr(line->operands, "probestack");
}

TkUse tk_x86_r11_use(const TkLine *line) {
    static const char *const loads[] = {"movl",   "movq",   "leal",   "leaq",   "movabsq",
                                        "movzbl", "movzwl", "movsbl", "movswl", "movslq",
                                        "movsbq", "movswq", NULL};
    if (line->kind != TK_LINE_INSTRUCTION)
        return line->kind == TK_LINE_INLINE ? TK_USE_READS : TK_USE_NONE;
    /* A retpoline thunk has its register in its name. */
    if (strstr(line->operands, "_r11"))
        return TK_USE_READS;
    const char *mention = strstr(line->operands, "%r11");
    if (!mention && tk_x86_transfer(line) == TK_TRANSFER_CALL)
        return tk_x86_is_preserving_call(line) ? TK_USE_READS : TK_USE_OVERWRITES;
    if (!mention)
        return g_str_equal(line->word, "syscall") ? TK_USE_OVERWRITES : TK_USE_NONE;

    gboolean is_only_target = g_str_equal(mention, "%r11") || g_str_equal(mention, "%r11d");
    gboolean is_with_itself =
        g_str_equal(line->operands, "%r11d, %r11d") || g_str_equal(line->operands, "%r11, %r11");
    /* Both give a result that does not depend on the register. */
    gboolean cancels = is_with_itself && (sized(line->word, "xor") || sized(line->word, "sbb"));
    gboolean is_loaded = is_only_target && g_strv_contains(loads, line->word);
    return is_loaded || cancels ? TK_USE_OVERWRITES : TK_USE_READS;
}

TkUse tk_x86_result_use(const TkLine *line) {
    static const char *const silent_users[] = {"cl",   "cq",   "cw",   "div",     "idiv",    "mul",
                                               "stos", "scas", "lods", "cmpxchg", "syscall", NULL};
    if (line->kind != TK_LINE_INSTRUCTION)
        return line->kind == TK_LINE_INLINE ? TK_USE_OVERWRITES : TK_USE_NONE;
    if (is_instruction(line->word, "ret"))
        return TK_USE_READS;
    gboolean is_used = strstr(line->operands, "%rax") || strstr(line->operands, "%eax") ||
                       strstr(line->operands, "%a") || tk_has_any_prefix(line->word, silent_users);
    TkTransfer transfer = tk_x86_transfer(line);
    return is_used || transfer == TK_TRANSFER_CALL || transfer == TK_TRANSFER_INDIRECT_JUMP
               ? TK_USE_OVERWRITES
               : TK_USE_NONE;
}

guint tk_x86_result_bytes(const TkLine *line) {
    static const char *const makers[] = {"mov", "lea", "add", "sub", "and", "or",   "xor",  "neg",
                                         "not", "sal", "sar", "shl", "shr", "cmov", "imul", NULL};
    if (line->kind != TK_LINE_INSTRUCTION || !tk_has_any_prefix(line->word, makers) ||
        strchr(line->operands, '@'))
        return 0;
    if ((g_str_has_prefix(line->word, "mov") && line->operands[0] == '$') ||
        (sized(line->word, "xor") && g_str_has_prefix(line->operands, "%eax")))
        return 0;
    if (g_str_has_suffix(line->operands, "%eax"))
        return sizeof(guint32);
    return g_str_has_suffix(line->operands, "%rax") ? sizeof(guint64) : 0;
}

/* AT&T order: the right-hand side comes first. */
static gboolean split_operands(const char *operands, TkComparison *comparison) {
    int depth = 0;
    for (const char *cursor = operands; *cursor; cursor++) {
        depth += (*cursor == '(') - (*cursor == ')');
        if (*cursor == ',' && depth == 0) {
            comparison->right = g_strndup(operands, cursor - operands);
            comparison->left = g_strchug(g_strdup(cursor + 1));
            return TRUE;
        }
    }
    return FALSE;
}

/* The linker rewrites instructions with GOT and TLS relocations by their opcode, the stack
 * protector's canary is noise, and %ah to %dh cannot be moved into the probes' registers. */
static gboolean can_read_again(const char *operands) {
    static const char *const obstacles[] = {"@GOT", "@got", "@tls", "%fs:40", "%ah",
                                            "%bh",  "%ch",  "%dh",  "{",      NULL};
    for (const char *const *obstacle = obstacles; *obstacle; obstacle++) {
        if (strstr(operands, *obstacle))
            return FALSE;
    }
    return TRUE;
}

/* Operands of one and two bytes count as unsigned, wider ones as signed. */
static gboolean take_constant(TkComparison *comparison) {
    char *end = NULL;
    gint64 value = g_ascii_strtoll(comparison->right + 1, &end, 0);
    if (*end || end == comparison->right + 1)
        return FALSE;
    if (comparison->bytes < sizeof(gint32))
        comparison->constant = value & ((1 << (8 * comparison->bytes)) - 1);
    else
        comparison->constant = (gint32)value;
    g_clear_pointer(&comparison->right, g_free);
    return TRUE;
}

static gboolean read_comparison(const TkLine *line, TkComparison *comparison) {
    comparison->is_floating = is_floating_comparison(line->word);
    comparison->is_vex = line->word[0] == 'v';
    guint tested_bytes = sized(line->word, "test");
    if (comparison->is_floating)
        comparison->bytes = g_str_has_suffix(line->word, "d") ? sizeof(double) : sizeof(float);
    else
        comparison->bytes = MAX(sized(line->word, "cmp"), tested_bytes);
    if (!comparison->bytes || !can_read_again(line->operands) ||
        !split_operands(line->operands, comparison))
        return FALSE;

    if (tested_bytes) {
        /* `test x, x` is how compilers compare with zero. */
        gboolean is_same = g_str_equal(comparison->left, comparison->right);
        g_clear_pointer(&comparison->right, g_free);
        return is_same;
    }
    return comparison->right[0] != '$' || take_constant(comparison);
}

gboolean tk_x86_comparison(const TkLine *line, TkComparison *comparison) {
    *comparison = (TkComparison){0};
    if (line->kind == TK_LINE_INSTRUCTION && read_comparison(line, comparison))
        return TRUE;
    tk_comparison_clear(comparison);
    return FALSE;
}

void tk_comparison_clear(TkComparison *comparison) {
    g_clear_pointer(&comparison->left, g_free);
    g_clear_pointer(&comparison->right, g_free);
}
