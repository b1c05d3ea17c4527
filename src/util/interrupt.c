#include "util/interrupt.h"

#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    SIGNAL_COUNT = 3
};

static const int signals[SIGNAL_COUNT] = {SIGHUP, SIGINT, SIGTERM};
static sighandler_t earlier_handlers[SIGNAL_COUNT];
static int descriptor = -1;
static volatile sig_atomic_t caught_signal;

static void note_signal(int number) {
    caught_signal = number;
    eventfd_write(descriptor, 1); /* NOLINT(bugprone-signal-handler): it is a plain write() */
}

bool tk_interrupt_catch(void) {
    if (descriptor >= 0)
        return false;
    descriptor = eventfd(0, EFD_CLOEXEC);
    for (size_t index = 0; index < SIGNAL_COUNT; index++)
        earlier_handlers[index] = signal(signals[index], note_signal);
    if (earlier_handlers[0] == SIG_IGN)
        signal(SIGHUP, SIG_IGN);
    return true;
}

void tk_interrupt_release(void) {
    for (size_t index = 0; index < SIGNAL_COUNT; index++)
        signal(signals[index], earlier_handlers[index]);
    close(descriptor);
    descriptor = -1;
}

int tk_interrupt_descriptor(void) {
    return descriptor;
}

int tk_interrupt_signal(void) {
    return caught_signal;
}
