/* Control flow and register use that probes could disturb. Prints what it computes. */
#include <errno.h>
#include <fenv.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>

#define APART __attribute__((noinline))

static jmp_buf way_out;
static _Thread_local int per_thread = 3;

APART int interpret(const unsigned char *code) {
    static const void *const handlers[] = {&&add, &&triple, &&stop};
    int value = 1;
    goto *handlers[*code++];
add:
    value += 2;
    goto *handlers[*code++];
triple:
    value *= 3;
    goto *handlers[*code++];
stop:
    return value;
}

APART void dive(int depth) {
    volatile char *room = __builtin_alloca(depth + 1);
    room[depth] = 1;
    if (depth == 0)
        longjmp(way_out, 7);
    if (depth > 0)
        dive(depth - 1);
    per_thread += room[depth];
}

APART double average(int count, ...) {
    va_list numbers;
    va_start(numbers, count);
    double sum = 0;
    for (int index = 0; index < count; index++)
        sum += va_arg(numbers, double);
    va_end(numbers);
    return sum / count;
}

/* Three branches on one comparison keep the flags alive across blocks. */
APART int order(long left, long right) {
    if (left < right)
        return printf("less ");
    if (left > right)
        return printf("more ");
    return printf("same ");
}

APART long keep_r11(long value, int rounds) {
    for (int round = 0; round < rounds; round++) {
        register long pinned __asm__("r11") = value;
        __asm__ volatile("addq $5, %0" : "+r"(pinned));
        value = pinned;
        long result = SYS_getpid;
        if (round % 2)
            __asm__ volatile("syscall" : "+a"(result) : : "rcx", "r11", "memory");
    }
    return value;
}

APART int jump_from_assembly(int value) {
    __asm__ goto("testl %0, %0; jz %l[zero]" : : "r"(value) : "cc" : zero);
    return 1;
zero:
    return 2;
}

APART int is_below(double left, float right) {
    return left < right || right == 0.25F;
}

APART __int128 wide(__int128 left, __int128 right) {
    return left < right ? left + right : left - right;
}

__attribute__((target_clones("avx2", "default"))) int cloned(int value) {
    return value + 1;
}

__attribute__((constructor)) static void early(void) {
    printf("early ");
}

int main(void) {
    errno = EDOM;
    int result = interpret((const unsigned char[]){0, 1, 1, 0, 2});
    printf("%d %d\n", result, errno);
    if (setjmp(way_out) == 0)
        dive(20);
    printf("%d %g\n", per_thread, average(3, 1.0, 2.5, 8.5));
    for (long value = -1; value <= 1; value++) {
        order(value, 0);
        printf("%ld %d\n", keep_r11(value, 9), jump_from_assembly((int)value));
    }
    feclearexcept(FE_ALL_EXCEPT);
    result = is_below(0.1, 0.3F);
    printf("%d %d\n", result, fetestexcept(FE_ALL_EXCEPT));
    printf("%ld %d\n", (long)(wide((__int128)1 << 70, -5) >> 60), cloned(rand() < 0));
    return 0;
}
