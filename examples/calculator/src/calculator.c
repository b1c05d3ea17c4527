#include "calculator.h"

#include <limits.h>
#include <stddef.h>

typedef struct {
    const char *next;
    const char *problem;
} Parser;

static long parse_sum(Parser *parser);

static long fail(Parser *parser, const char *problem) {
    if (!parser->problem)
        parser->problem = problem;
    return 0;
}

static char peek(Parser *parser) {
    while (*parser->next == ' ')
        parser->next++;
    return *parser->next;
}

static long parse_number(Parser *parser) {
    const char *start = parser->next;
    long number = 0;
    for (; *parser->next >= '0' && *parser->next <= '9'; parser->next++) {
        if (number >= LONG_MAX / 10)
            return fail(parser, "overflow");
        number = number * 10 + (*parser->next - '0');
    }
    return parser->next == start ? fail(parser, "missing number") : number;
}

static long parse_factor(Parser *parser) {
    char first = peek(parser);
    if (first == '-') {
        parser->next++;
        return -parse_factor(parser);
    }
    if (first != '(')
        return parse_number(parser);
    parser->next++;
    long value = parse_sum(parser);
    if (peek(parser) != ')')
        return fail(parser, "missing bracket");
    parser->next++;
    return value;
}

static long apply(Parser *parser, long left, char operation, long right) {
    long result = 0;
    switch (operation) {
    case '+':
        return __builtin_add_overflow(left, right, &result) ? fail(parser, "overflow") : result;
    case '-':
        return __builtin_sub_overflow(left, right, &result) ? fail(parser, "overflow") : result;
    case '*':
        return __builtin_mul_overflow(left, right, &result) ? fail(parser, "overflow") : result;
    default:
        if (right == 0)
            return fail(parser, "division by zero");
        return operation == '/' ? left / right : left % right;
    }
}

static long parse_product(Parser *parser) {
    long value = parse_factor(parser);
    for (char next = peek(parser); next == '*' || next == '/' || next == '%'; next = peek(parser)) {
        parser->next++;
        value = apply(parser, value, next, parse_factor(parser));
    }
    return value;
}

static long parse_sum(Parser *parser) {
    long value = parse_product(parser);
    for (char next = peek(parser); next == '+' || next == '-'; next = peek(parser)) {
        parser->next++;
        value = apply(parser, value, next, parse_product(parser));
    }
    return value;
}

const char *calculate(const char *text, long *result) {
    Parser parser = {text, NULL};
    *result = parse_sum(&parser);
    if (peek(&parser) != '\0')
        fail(&parser, "unexpected text");
    return parser.problem;
}
