#include "util/interrupt.h"

#include <signal.h>
#include <sys/eventfd.h>

static int descriptor = -1;
static volatile sig_atomic_t caught_signal;

static void note_signal(int number) {
    caught_signal = number;
    eventfd_write(descriptor, 1); /* NOLINT(bugprone-signal-handler): it is a plain write() */
}

void tk_interrupt_catch(void) {
    if (descriptor >= 0)
        return;
    descriptor = eventfd(0, EFD_CLOEXEC);
    signal(SIGINT, note_signal);
    signal(SIGTERM, note_signal);
    if (signal(SIGHUP, note_signal) == SIG_IGN)
        signal(SIGHUP, SIG_IGN);
}

int tk_interrupt_descriptor(void) {
    return descriptor;
}

int tk_interrupt_signal(void) {
    return caught_signal;
}
