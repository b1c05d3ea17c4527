/* Ctrl-C and its kin. A command that has work to save catches them. Whatever waits for a child then
 * kills it and fails with TK_ERROR_INTERRUPTED, which passes up like any other error. */
#pragma once

#include <stdbool.h>

/* Returns false if they were caught already. */
bool tk_interrupt_catch(void);
/* Undoes a call that returned true. */
void tk_interrupt_release(void);
/* It becomes readable when such a signal has come. While they are not caught it is -1. */
int tk_interrupt_descriptor(void);
/* The signal that came; 0 if none has. */
int tk_interrupt_signal(void);
