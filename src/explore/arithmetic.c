/* Constants and computations, on the concrete values and on their formulas alike. */
#include "explore/machine.h"

#include <math.h>

static guint64 divide(TkOperator action, gint64 left, gint64 right) {
    if (right == -1) /* which overflows in C */
        return action == TK_DIVIDE ? -(guint64)left : 0;
    return action == TK_DIVIDE ? left / right : left % right;
}

static guint64 compute_whole(TkOperator action, char kind, guint64 left, guint64 right) {
    guint distance = right & (kind == 'J' ? 63 : 31);
    switch (action) {
    case TK_ADD:
        return left + right;
    case TK_SUBTRACT:
        return left - right;
    case TK_MULTIPLY:
        return left * right;
    case TK_NEGATE:
        return -left;
    case TK_SHIFT_LEFT:
        return left << distance;
    case TK_SHIFT_RIGHT:
        return (gint64)left >> distance;
    case TK_SHIFT_UNSIGNED:
        return (kind == 'J' ? left : (guint32)left) >> distance;
    case TK_BITS_AND:
        return left & right;
    case TK_BITS_OR:
        return left | right;
    case TK_BITS_XOR:
        return left ^ right;
    default:
        return divide(action, (gint64)left, (gint64)right);
    }
}

/* A double has so many more digits than a float that rounding twice does no harm. */
static double compute_real(TkOperator action, double left, double right) {
    const double results[] = {left + right, left - right,      left * right,
                              left / right, fmod(left, right), -left};
    return results[action - TK_ADD];
}

static void push_result(TkMachine *machine, TkOperator action, TkDatum result, TkDatum left,
                        TkDatum right) {
    result.bits = tk_bits_of_sort(result.kind, result.bits);
    if (left.formula || right.formula)
        tk_datum_derive(machine, &result,
                        tk_formula_new(machine->arena, action, result.kind,
                                       tk_content_formula(machine, left),
                                       tk_content_formula(machine, right), NULL),
                        action == TK_REMAINDER && tk_is_real(result.kind) ? "% on reals" : NULL);
    tk_push(machine, result);
}

static void run_computation(TkMachine *machine, guint8 opcode) {
    gboolean is_bitwise = opcode >= TK_OP_ISHL;
    TkOperator action =
        is_bitwise ? TK_SHIFT_LEFT + (opcode - TK_OP_ISHL) / 2 : TK_ADD + (opcode - TK_OP_IADD) / 4;
    char kind = "IJFD"[opcode % (is_bitwise ? 2 : 4)];
    gboolean is_shift = is_bitwise && action < TK_BITS_AND;
    TkDatum right = action == TK_NEGATE ? (TkDatum){kind} : tk_pop(machine, is_shift ? 'I' : kind);
    TkDatum left = tk_pop(machine, kind);
    TkDatum result = {kind};
    if (tk_is_real(kind)) {
        result.bits = tk_bits_of_real(kind, compute_real(action, tk_real_of_bits(kind, left.bits),
                                                         tk_real_of_bits(kind, right.bits)));
    } else {
        gboolean divides = action == TK_DIVIDE || action == TK_REMAINDER;
        if (divides && right.formula)
            tk_decide(machine,
                      tk_formula_test(machine->arena, TK_UNEQUAL, right.formula,
                                      tk_formula_number(machine->arena, kind, 0)),
                      right.bits != 0, TK_TRY_BOTH);
        machine->frame->is_waiting = divides && right.bits == 0;
        if (machine->frame->is_waiting)
            return;
        result.bits = compute_whole(action, kind, left.bits, right.bits);
    }
    push_result(machine, action, result, left, right);
}

static guint64 convert(TkDatum from, char kind) {
    if (!tk_is_real(from.kind) && kind == 'F') /* through a double, it would be rounded twice */
        return tk_bits_of_real(kind, (float)(gint64)from.bits);
    if (!tk_is_real(from.kind))
        return kind == 'D' ? tk_bits_of_real(kind, (double)(gint64)from.bits) : from.bits;
    double number = tk_real_of_bits(from.kind, from.bits);
    if (tk_is_real(kind))
        return tk_bits_of_real(kind, number);
    gint64 most = kind == 'J' ? G_MAXINT64 : G_MAXINT32;
    if (isnan(number))
        return 0;
    return number >= (double)most ? most : number < -(double)most ? -most - 1 : (gint64)number;
}

static void run_conversion(TkMachine *machine, guint8 opcode) {
    TkDatum from = tk_pop(machine, "IIIJJJFFFDDDIII"[opcode - TK_OP_I2L]);
    TkDatum result = {"JFDIFDIJDIJFIII"[opcode - TK_OP_I2L], .source = from.source};
    const gint64 narrowed[] = {(gint8)from.bits, (guint16)from.bits, (gint16)from.bits};
    gboolean narrows = opcode >= TK_OP_I2B;
    result.bits = narrows ? (guint64)narrowed[opcode - TK_OP_I2B] : convert(from, result.kind);
    push_result(machine, narrows ? TK_TO_BYTE + opcode - TK_OP_I2B : TK_CONVERT, result, from,
                (TkDatum){'I'});
}

static void run_comparison(TkMachine *machine, guint8 opcode) {
    char kind = "JFFDD"[opcode - TK_OP_LCMP];
    gboolean is_high = (opcode - TK_OP_LCMP) % 2 == 0;
    TkDatum right = tk_pop(machine, kind);
    TkDatum left = tk_pop(machine, kind);
    gint64 order =
        ((gint64)left.bits > (gint64)right.bits) - ((gint64)left.bits < (gint64)right.bits);
    if (tk_is_real(kind)) {
        double first = tk_real_of_bits(kind, left.bits);
        double second = tk_real_of_bits(kind, right.bits);
        order = isunordered(first, second) ? 2 * is_high - 1 : (first > second) - (first < second);
    }
    push_result(machine, is_high ? TK_COMPARE_HIGH : TK_COMPARE_LOW, (TkDatum){'I', order}, left,
                right);
}

static TkDatum constant_of(const TkClass *class, const TkOperation *operation) {
    guint8 opcode = operation->opcode;
    TkCursor operands = operation->operands;
    if (opcode >= TK_OP_LDC) {
        TkConstant constant = tk_class_constant(class, tk_operation_constant(operation));
        char kind = "IFJD"[constant.tag - TK_CONSTANT_INTEGER];
        guint64 bits = tk_cursor_number(&constant.body, tk_cursor_left(&constant.body));
        return (TkDatum){kind, tk_bits_of_sort(kind, bits)};
    }
    if (opcode == TK_OP_SIPUSH)
        return (TkDatum){'I', (gint16)tk_cursor_number(&operands, 2)};
    if (opcode == TK_OP_BIPUSH)
        return (TkDatum){'I', (gint8)tk_cursor_number(&operands, 1)};
    if (opcode >= TK_OP_DCONST_0)
        return (TkDatum){'D', tk_bits_of_real('D', opcode - TK_OP_DCONST_0)};
    if (opcode >= TK_OP_FCONST_0)
        return (TkDatum){'F', tk_bits_of_real('F', opcode - TK_OP_FCONST_0)};
    if (opcode >= TK_OP_LCONST_0)
        return (TkDatum){'J', opcode - TK_OP_LCONST_0};
    return opcode == TK_OP_ACONST_NULL ? (TkDatum){'L'} : (TkDatum){'I', opcode - TK_OP_ICONST_0};
}

gboolean tk_run_arithmetic(TkMachine *machine, const TkOperation *operation) {
    guint8 opcode = operation->opcode;
    if (opcode >= TK_OP_ACONST_NULL && opcode <= TK_OP_LDC2_W)
        tk_push(machine, constant_of(machine->frame->method->code.class, operation));
    else if (opcode >= TK_OP_IADD && opcode < TK_OP_IINC)
        run_computation(machine, opcode);
    else if (opcode >= TK_OP_I2L && opcode < TK_OP_LCMP)
        run_conversion(machine, opcode);
    else if (tk_is_comparison(opcode))
        run_comparison(machine, opcode);
    else
        return FALSE;
    return TRUE;
}
