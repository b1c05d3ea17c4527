/* The names that are not SMT-LIB's own are defined in query.c. */
#include "symbolic/formula.h"

#define MINUS_ONE "#xffffffff"
#define ZERO "#x00000000"
#define ONE "#x00000001"
#define INT_SHIFT "$0 (bvand $1 #x0000001f))"
#define LONG_SHIFT "$0 ((_ zero_extend 32) (bvand $1 #x0000003f)))"
#define COMPARE "(ite (bvslt $0 $1) " MINUS_ONE " (ite (= $0 $1) " ZERO " " ONE "))"

const TkSpelling tk_spellings[TK_OPERATOR_COUNT] = {
    [TK_EQUAL] = {"$0 == $1", "(= $0 $1)", NULL, "(fp.eq $0 $1)"},
    [TK_UNEQUAL] = {"$0 != $1", "(distinct $0 $1)", NULL, "(not (fp.eq $0 $1))"},
    [TK_LESS] = {"$0 < $1", "(bvslt $0 $1)", NULL, "(fp.lt $0 $1)"},
    [TK_AT_LEAST] = {"$0 >= $1", "(bvsge $0 $1)", NULL, "(fp.geq $0 $1)"},
    [TK_GREATER] = {"$0 > $1", "(bvsgt $0 $1)", NULL, "(fp.gt $0 $1)"},
    [TK_AT_MOST] = {"$0 <= $1", "(bvsle $0 $1)", NULL, "(fp.leq $0 $1)"},
    [TK_ADD] = {"$0 + $1", "(bvadd $0 $1)", NULL, "(fp.add RNE $0 $1)"},
    [TK_SUBTRACT] = {"$0 - $1", "(bvsub $0 $1)", NULL, "(fp.sub RNE $0 $1)"},
    [TK_MULTIPLY] = {"$0 * $1", "(bvmul $0 $1)", NULL, "(fp.mul RNE $0 $1)"},
    [TK_DIVIDE] = {"$0 / $1", "(bvsdiv $0 $1)", NULL, "(fp.div RNE $0 $1)"},
    [TK_REMAINDER] = {"$0 % $1", "(bvsrem $0 $1)"},
    [TK_NEGATE] = {"-$0", "(bvneg $0)", NULL, "(fp.neg $0)"},
    [TK_SHIFT_LEFT] = {"$0 << $1", "(bvshl " INT_SHIFT, "(bvshl " LONG_SHIFT},
    [TK_SHIFT_RIGHT] = {"$0 >> $1", "(bvashr " INT_SHIFT, "(bvashr " LONG_SHIFT},
    [TK_SHIFT_UNSIGNED] = {"$0 >>> $1", "(bvlshr " INT_SHIFT, "(bvlshr " LONG_SHIFT},
    [TK_BITS_AND] = {"$0 & $1", "(bvand $0 $1)"},
    [TK_BITS_OR] = {"$0 | $1", "(bvor $0 $1)"},
    [TK_BITS_XOR] = {"$0 ^ $1", "(bvxor $0 $1)"},
    [TK_TO_BYTE] = {"(byte)$0", "((_ sign_extend 24) ((_ extract 7 0) $0))"},
    [TK_TO_CHAR] = {"(char)$0", "((_ zero_extend 16) ((_ extract 15 0) $0))"},
    [TK_TO_SHORT] = {"(short)$0", "((_ sign_extend 16) ((_ extract 15 0) $0))"},
    [TK_CONVERT] = {"($t)$0"},
    [TK_COMPARE_LOW] = {"compare($0, $1)", COMPARE, NULL,
                        "(ite (fp.gt $0 $1) " ONE " (ite (fp.eq $0 $1) " ZERO " " MINUS_ONE "))"},
    [TK_COMPARE_HIGH] = {"compare($0, $1)", COMPARE, NULL,
                         "(ite (fp.lt $0 $1) " MINUS_ONE " (ite (fp.eq $0 $1) " ZERO " " ONE "))"},
    [TK_ABSOLUTE] = {"Math.abs($0)", "(ite (bvslt $0 (bvsub $0 $0)) (bvneg $0) $0)", NULL,
                     "(fp.abs $0)"},
    [TK_MINIMUM] = {"Math.min($0, $1)", "(ite (bvslt $0 $1) $0 $1)", NULL,
                    "(ite (or (fp.isNaN $0) (fp.lt $0 $1) (and (fp.eq $0 $1) (fp.isNegative $0))) "
                    "$0 $1)"},
    [TK_MAXIMUM] = {"Math.max($0, $1)", "(ite (bvsgt $0 $1) $0 $1)", NULL,
                    "(ite (or (fp.isNaN $0) (fp.gt $0 $1) (and (fp.eq $0 $1) (fp.isPositive $0))) "
                    "$0 $1)"},
    [TK_ROOT] = {"Math.sqrt($0)", "(fp.sqrt RNE $0)"},
    [TK_IS_NAN] = {"isNaN($0)", "(fp.isNaN $0)"},
    [TK_NOT] = {"!$0", "(not $0)"},
    [TK_AND] = {"$0 && $1", "(and $0 $1)"},
    [TK_OR] = {"$0 || $1", "(or $0 $1)"},
    [TK_CHOOSE] = {"$0 ? $1 : $2", "(ite $0 $1 $2)"},
    [TK_LENGTH] = {"$0.length()", "(size $0)"},
    [TK_IS_EMPTY] = {"$0.isEmpty()", "(= (size $0) " ZERO ")"},
    [TK_CHARACTER_AT] = {"$0.charAt($1)", "(unit $0 $1)"},
    [TK_JOIN] = {"$0 + $1", "(splice $0 $1)"},
    [TK_PART] = {"$0.substring($1, $2)", "(part $0 $1 $2)"},
    [TK_REST] = {"$0.substring($1)", "(part $0 $1 (size $0))"},
    [TK_STARTS_WITH] = {"$0.startsWith($1)", "(lies $0 $1 " ZERO ")"},
    [TK_ENDS_WITH] = {"$0.endsWith($1)", "(lies $0 $1 (bvsub (size $0) (size $1)))"},
    [TK_CONTAINS] = {"$0.contains($1)", "(distinct (find $0 $1) " MINUS_ONE ")"},
    [TK_INDEX_OF] = {"$0.indexOf($1)", "(find $0 $1)"},
    [TK_EQUAL_IN_ANY_CASE] = {"$0.equalsIgnoreCase($1)", "(= (lower $0) (lower $1))"},
    [TK_HASH] = {"$0.hashCode()"},
};
