/* Ctrl-C and its kin, for commands whose children have process groups of their own, which the
 * terminal's signals do not reach. */
#pragma once

/* Returns a descriptor that becomes readable when such a signal has come. */
int tk_interrupts_catch(void);
/* Ends the program as that signal would have. */
void tk_interrupts_obey(void);
