/* What probes refer to by name. They pass one value in %r11 and get their counter set back in it;
 * every other register is kept, and so is the red zone, where probes park registers.
 *
 *     __testkin_enter    a function was entered; takes its description
 *     __testkin_resume   a function goes on after a call or a jump; takes its description
 *     __testkin_cut      the time slice has run out; takes the counter set
 *     __testkin_note_*   a framework is about to be handed its tests: see roster.c
 */
#include "backends/native/runtime/runtime.h"

/* The operands of the conditional moves that clamp a difference. */
__attribute__((visibility("hidden"))) const int64_t tk_near_limits[] __asm__("__testkin_near") = {
    -TK_WIRE_NEAR_LIMIT, TK_WIRE_NEAR_LIMIT};

#define ENTRY(name)                                                                                \
    ".globl " name "\n.hidden " name "\n.type " name ", @function\n" name ":\n"                    \
    "leaq -128(%rsp), %rsp\n"                                                                      \
    "pushq %rbp\n"                                                                                 \
    "movq %rsp, %rbp\n"                                                                            \
    ".irp saved, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n"                                      \
    "pushq %\\saved\n"                                                                             \
    ".endr\n"                                                                                      \
    "andq $-16, %rsp\n"                                                                            \
    "movq %r11, %rdi\n"                                                                            \
    "leaq 144(%rbp), %rsi\n" /* the probe's stack pointer */

#define LEAVE_WITH(result)                                                                         \
    "movq " result ", %r11\n"                                                                      \
    "leaq -64(%rbp), %rsp\n"                                                                       \
    ".irp saved, r10, r9, r8, rdi, rsi, rdx, rcx, rax, rbp\n"                                      \
    "popq %\\saved\n"                                                                              \
    ".endr\n"                                                                                      \
    "leaq 128(%rsp), %rsp\n"                                                                       \
    "ret\n"

#define NOTE(kind, arguments)                                                                      \
    ENTRY("__testkin_note_" kind)                                                                  \
    arguments "call tk_roster_note_" kind "\n" LEAVE_WITH("-72(%"                                  \
                                                          "rbp)")
#define SECOND_AND_THIRD "movq -32(%rbp), %rdi\nmovq -24(%rbp), %rsi\n"

/* clang-format off */
__asm__(".text\n"
        ENTRY("__testkin_enter") "movl $1, %edx\n" "call tk_counter_sets_find\n" LEAVE_WITH("%rax")
        ENTRY("__testkin_resume") "movl $0, %edx\n" "call tk_counter_sets_find\n" LEAVE_WITH("%rax")
        ENTRY("__testkin_cut") "call tk_slices_cut\n" LEAVE_WITH("-72(%rbp)"));
__asm__(".text\n" NOTE("list", "") NOTE("cmocka", SECOND_AND_THIRD));
__asm__(".text\n" NOTE("check", SECOND_AND_THIRD) NOTE("fixtures", SECOND_AND_THIRD));
/* clang-format on */
