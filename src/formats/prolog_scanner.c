#include "formats/prolog_scanner.h"

#include "util/error.h"
#include "util/strings.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define ENCODED_NUL "\xc0\x80"

TkScanner *tk_scanner_new(TkInput *input) {
    TkScanner *scanner = g_new0(TkScanner, 1);
    scanner->input = input;
    scanner->line = scanner->clause_line = 1;
    scanner->word = g_string_new(NULL);
    scanner->next = scanner->end = scanner->buffer;
    return scanner;
}

void tk_scanner_free(TkScanner *scanner) {
    tk_input_close(scanner->input);
    g_clear_error(&scanner->failure);
    g_string_free(scanner->word, TRUE);
    g_free(scanner);
}

gboolean tk_scanner_fail(TkScanner *scanner, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *later =
        scanner->line > scanner->clause_line
            ? g_strdup_printf(" (seen on line %" G_GUINT64_FORMAT ")", scanner->line)
            : g_strdup("");
    if (!scanner->failure)
        tk_fail(&scanner->failure, "%s:%" G_GUINT64_FORMAT ": %s%s", tk_input_name(scanner->input),
                scanner->clause_line, cause, later);
    scanner->next = scanner->end;
    return FALSE;
}

static guint64 position(const TkScanner *scanner) {
    return scanner->bytes_before + (scanner->next - scanner->buffer);
}

static void refill(TkScanner *scanner) {
    if (position(scanner) - scanner->clause_start > (guint64)TK_LONGEST_CLAUSE_MIB << 20) {
        tk_scanner_fail(scanner, "the fact is longer than the limit of %d MiB",
                        TK_LONGEST_CLAUSE_MIB);
        return;
    }
    gsize kept = scanner->end - scanner->next;
    scanner->bytes_before = position(scanner);
    memmove(scanner->buffer, scanner->next, kept);
    gssize count = tk_input_read(scanner->input, scanner->buffer + kept,
                                 TK_SCANNER_BUFFER_SIZE - kept, &scanner->failure);
    scanner->is_drained = count <= 0;
    scanner->next = scanner->buffer;
    scanner->end = scanner->buffer + kept + MAX(count, 0);
    scanner->buffer[scanner->end - scanner->buffer] = '\0';
}

void tk_scanner_fill(TkScanner *scanner, guint ahead) {
    while (scanner->end - scanner->next <= ahead && !scanner->is_drained && !scanner->failure)
        refill(scanner);
}

gboolean tk_scanner_is_at(TkScanner *scanner, const char *text) {
    return tk_scanner_peek(scanner, strlen(text) - 1) != TK_SCANNER_END &&
           g_str_has_prefix(scanner->next, text);
}

static void skip_block_comment(TkScanner *scanner) {
    scanner->next += strlen("/*");
    while (tk_scanner_peek(scanner, 0) != TK_SCANNER_END && !tk_scanner_is_at(scanner, "*/"))
        scanner->line += *scanner->next++ == '\n';
    if (tk_scanner_is_at(scanner, "*/"))
        scanner->next += strlen("*/");
    else
        tk_scanner_fail(scanner, "a comment is never closed");
}

static void skip_line_comment(TkScanner *scanner) {
    if (tk_scanner_is_at(scanner, TK_PROLOG_STANDARD_MARK)) {
        scanner->clause_line = scanner->line;
        if (scanner->line > 1 && !scanner->has_standard_escapes)
            tk_scanner_fail(scanner, "an export of testkin's was joined to a file that spells "
                                     "backslashes another way: import the two separately");
        scanner->has_standard_escapes = TRUE;
    }
    for (int next = 0;
         (next = tk_scanner_peek(scanner, 0)) != TK_SCANNER_END && next != '\n' && next != '\r';)
        scanner->next++;
}

void tk_scanner_skip_comment(TkScanner *scanner) {
    (*scanner->next == '%' ? skip_line_comment : skip_block_comment)(scanner);
}

int tk_scanner_skip_layout(TkScanner *scanner) {
    while (TRUE) {
        int next = tk_scanner_peek(scanner, 0);
        if (next != TK_SCANNER_END && g_ascii_isspace(next)) {
            scanner->ends_lines_with_return |= next == '\r';
            scanner->line += *scanner->next++ == '\n';
        } else if (next == '%' || (next == '/' && tk_scanner_is_at(scanner, "/*"))) {
            tk_scanner_skip_comment(scanner);
        } else if (next == (guchar)TK_BYTE_ORDER_MARK[0] &&
                   tk_scanner_is_at(scanner, TK_BYTE_ORDER_MARK)) {
            scanner->next += strlen(TK_BYTE_ORDER_MARK);
        } else {
            return next;
        }
    }
}

void tk_scanner_start_clause(TkScanner *scanner) {
    scanner->clause_line = scanner->line;
    scanner->clause_start = position(scanner);
}

/* At most `most` digits; -1 if there is none. */
static gint64 read_code(TkScanner *scanner, int base, guint most) {
    gint64 code = -1;
    for (; most > 0; most--) {
        int digit = g_ascii_xdigit_value((char)tk_scanner_peek(scanner, 0));
        if (digit < 0 || digit >= base)
            break;
        code = MAX(code, 0) * base + digit;
        scanner->next++;
    }
    return code;
}

/* From just after its backslash. */
static void read_escape(TkScanner *scanner) {
    static const char letters[] = "abfnrtves\\'\"`";
    static const char meanings[] = "\a\b\f\n\r\t\v\033 \\'\"`";
    const guint most_digits = 8;
    int letter = tk_scanner_peek(scanner, 0);
    const char *known = letter > 0 ? strchr(letters, letter) : NULL;
    gint64 code = known ? meanings[known - letters] : -1;
    if (letter > 0 && !g_ascii_isdigit(letter))
        scanner->next++;
    if (letter == 'u' || letter == 'U') {
        code = read_code(scanner, 16, letter == 'u' ? 4 : most_digits);
    } else if (letter == 'x' || g_ascii_isdigit(letter)) {
        code = read_code(scanner, letter == 'x' ? 16 : 8, most_digits);
        if (tk_scanner_peek(scanner, 0) == '\\')
            scanner->next++;
    }
    if (code >= 0 && g_unichar_validate(code))
        g_string_append_unichar(scanner->word, code);
    else
        tk_scanner_fail(scanner, "a backslash starts no known escape");
}

static void finish_text(TkScanner *scanner) {
    GString *word = scanner->word;
    if (g_utf8_validate_len(word->str, word->len, NULL))
        return;
    g_autoptr(GString) encoded = g_string_new(NULL);
    for (const char *piece = word->str; piece <= word->str + word->len;
         piece += strlen(piece) + 1) {
        if (!g_utf8_validate(piece, -1, NULL))
            tk_scanner_fail(scanner, TK_NOT_UTF8);
        g_string_append(g_string_append(encoded, piece > word->str ? ENCODED_NUL : ""), piece);
    }
    g_string_assign(word, encoded->str);
}

void tk_scanner_read_quoted(TkScanner *scanner) {
    const char quote = *scanner->next++;
    const char stops[] = {quote, '\n', '\r', '\\', '\0'};
    g_string_truncate(scanner->word, 0);
    while (TRUE) {
        gsize length = strcspn(scanner->next, stops);
        g_string_append_len(scanner->word, scanner->next, (gssize)length);
        scanner->next += length;
        int next = tk_scanner_peek(scanner, 0);
        int after = tk_scanner_peek(scanner, 1);
        if (next == TK_SCANNER_END || scanner->failure) {
            tk_scanner_fail(scanner, "quoted text is never closed");
            return;
        }
        scanner->next += 1 + (next == quote && after == quote);
        scanner->line += next == '\n';
        if (next == quote && after != quote)
            break;
        if (next == '\\' && scanner->has_standard_escapes)
            read_escape(scanner);
        else if (next != '\r' || after != '\n' || !scanner->ends_lines_with_return)
            g_string_append_c(scanner->word, (char)next);
    }
    finish_text(scanner);
}

static void take_while(TkScanner *scanner, guint16 classes, char other) {
    for (int next = 0; (next = tk_scanner_peek(scanner, 0)) > 0 &&
                       ((g_ascii_table[next] & classes) || next == other);)
        g_string_append_c(scanner->word, *scanner->next++);
}

void tk_scanner_read_name(TkScanner *scanner) {
    g_string_truncate(scanner->word, 0);
    g_string_append_c(scanner->word, *scanner->next++);
    take_while(scanner, G_ASCII_ALNUM, '_');
}

/* Takes the next `count` bytes and the digits after them, if there are any digits. */
static gboolean take_digits_after(TkScanner *scanner, guint count) {
    if (!g_ascii_isdigit(tk_scanner_peek(scanner, count)))
        return FALSE;
    g_string_append_len(scanner->word, scanner->next, count);
    scanner->next += count;
    take_while(scanner, G_ASCII_DIGIT, '0');
    return TRUE;
}

/* With the fewest digits that give the same number, and always with a fraction. */
static void normalise_real(TkScanner *scanner) {
    double number = g_ascii_strtod(scanner->word->str, NULL);
    if (isinf(number))
        tk_scanner_fail(scanner, "the number %.40s is too large", scanner->word->str);
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        g_string_printf(scanner->word, "%.*g", digits, number);
        if (g_ascii_strtod(scanner->word->str, NULL) == number)
            break;
    }
    if (!strchr(scanner->word->str, '.'))
        g_string_insert(scanner->word, (gssize)strcspn(scanner->word->str, "e"), ".0");
}

void tk_scanner_read_number(TkScanner *scanner) {
    GString *word = g_string_truncate(scanner->word, 0);
    gboolean is_negative = *scanner->next == '-';
    take_digits_after(scanner, is_negative);
    gboolean is_real = tk_scanner_peek(scanner, 0) == '.' && take_digits_after(scanner, 1);
    if (g_ascii_tolower((char)tk_scanner_peek(scanner, 0)) == 'e') {
        int sign = tk_scanner_peek(scanner, 1);
        is_real |= take_digits_after(scanner, 1 + (sign == '-' || sign == '+'));
    }
    char suffix = g_ascii_tolower((char)tk_scanner_peek(scanner, 0));
    is_real |= suffix == 'f' || suffix == 'd';
    scanner->next += suffix == 'f' || suffix == 'd' || suffix == 'l';
    if (is_real) {
        normalise_real(scanner);
        return;
    }
    gsize zeros = strspn(word->str + is_negative, "0");
    if (!word->str[is_negative + zeros])
        g_string_assign(word, "0");
    else
        g_string_erase(word, is_negative, (gssize)zeros);
}
