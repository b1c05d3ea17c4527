/* Usage: expect EXPRESSION RESULT */
#include "calculator.h"

#include <stdio.h>
#include <string.h>

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    long value = 0;
    const char *result = calculate(arguments[1], &value);
    char digits[32];
    snprintf(digits, sizeof digits, "%ld", value);
    if (!result)
        result = digits;
    if (strcmp(result, arguments[2]) == 0)
        return 0;
    printf("%s gave %s, not %s\n", arguments[1], result, arguments[2]);
    return 1;
}
