/* Calls sign() on each number among its arguments, and does what each word says. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

int sign(int number);
int twice(int number);
int thrice(int number);

enum {
    WORKERS = 4,
    CALLS = 200000,
    ALARMS = 300,
};

static volatile sig_atomic_t alarms;

static void *call_often(void *unused) {
    for (int call = 0; call < CALLS; call++)
        twice(call);
    return unused;
}

static void use_threads(void) {
    pthread_t threads[WORKERS];
    for (int index = 0; index < WORKERS; index++)
        pthread_create(&threads[index], NULL, call_often, NULL);
    for (int index = 0; index < WORKERS; index++)
        pthread_join(threads[index], NULL);
}

static void use_processes(void) {
    twice(0);
    for (int index = 0; index < WORKERS; index++) {
        if (fork() == 0) {
            call_often(NULL);
            _exit(0);
        }
    }
    call_often(NULL);
    while (wait(NULL) > 0)
        continue;
}

static void on_alarm(int signal_number) {
    if (alarms < ALARMS)
        alarms += thrice(signal_number) > 0; // NOLINT(bugprone-signal-handler)
}

static void use_signals(void) {
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    long calls = 0;
    for (; alarms < ALARMS; calls++)
        twice(1);
    printf("%ld\n", calls);
}

/* Leaves a process behind that answers each byte in the named pipe `requests`. */
static void serve(void) {
    if (fork() != 0)
        return;
    alarm(60);
    for (int request = 0; request != 'q';) {
        FILE *requests = fopen("requests", "r");
        request = requests ? fgetc(requests) : 'q';
        thrice(request);
        fclose(fopen("served", "w"));
        if (requests)
            fclose(requests);
    }
    _exit(0);
}

static void obey(char **word, char *program) {
    if (strcmp(*word, "threads") == 0)
        use_threads();
    else if (strcmp(*word, "processes") == 0)
        use_processes();
    else if (strcmp(*word, "signals") == 0)
        use_signals();
    else if (strcmp(*word, "serve") == 0)
        serve();
    else if (strcmp(*word, "twice") == 0)
        twice(1);
    else if (strcmp(*word, "thrice") == 0)
        thrice(1);
    else if (strcmp(*word, "close") == 0)
        closefrom(0);
    else if (strcmp(*word, "exec") == 0)
        execv(program, word);
    else if (strcmp(*word, "segv") == 0)
        raise(SIGSEGV);
    else if (strcmp(*word, "kill") == 0)
        raise(SIGKILL);
    else if (strcmp(*word, "hang") == 0)
        pause();
    else if (strcmp(*word, "fail") == 0)
        _exit(3);
    else
        sign((int)strtol(*word, NULL, 10));
}

int main(int count, char **arguments) {
    for (int index = 1; index < count; index++)
        obey(&arguments[index], arguments[0]);
    return 0;
}
