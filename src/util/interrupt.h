/* Ctrl-C and its kin. A command that has work to save catches them. Whatever waits for a child then
 * kills it and fails with TK_ERROR_INTERRUPTED, which passes up like any other error. */
#pragma once

void tk_interrupt_catch(void);
/* It becomes readable when such a signal has come. While they are not caught it is -1. */
int tk_interrupt_descriptor(void);
/* The signal that came; 0 if none has. */
int tk_interrupt_signal(void);
