#include "cli/interrupts.h"

#include "cli/commands.h"

#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

static int interrupt_descriptor;
static volatile sig_atomic_t caught_signal;

static void interrupt(int signal_number) {
    const guint64 one = 1;
    caught_signal = signal_number;
    if (write(interrupt_descriptor, &one, sizeof one) < 0)
        _exit(TK_EXIT_BAD_INPUT);
}

int tk_interrupts_catch(void) {
    interrupt_descriptor = eventfd(0, EFD_CLOEXEC);
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    if (signal(SIGHUP, interrupt) == SIG_IGN)
        signal(SIGHUP, SIG_IGN);
    return interrupt_descriptor;
}

void tk_interrupts_obey(void) {
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}
