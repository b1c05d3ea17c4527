#include "exec/sandbox/watchdog.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_PROCESSES = 256
};

static uint64_t resident_bytes(pid_t process) {
    char path[32];
    char text[128] = "";
    snprintf(path, sizeof path, "/proc/%d/statm", process);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    char *resident = text;
    if (size > 0)
        strtoull(text, &resident, 10);
    return strtoull(resident, NULL, 10) * (uint64_t)getpagesize();
}

void tk_watchdog_look(uint64_t most_bytes, bool sees_only_own, TkSandboxReport *report) {
    uint64_t total = 0;
    uint64_t largest = 0;
    pid_t culprit = 0;
    unsigned count = 0;
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry = NULL; processes && (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process <= 0 || process == getpid() || (!sees_only_own && getsid(process) != getpid()))
            continue;
        uint64_t bytes = resident_bytes(process);
        total += bytes;
        culprit = bytes >= largest ? process : culprit;
        largest = bytes >= largest ? bytes : largest;
        if (++count > MOST_PROCESSES)
            break;
    }
    if (processes)
        closedir(processes);
    report->peak_bytes = total > report->peak_bytes ? total : report->peak_bytes;
    if (count <= MOST_PROCESSES && total <= most_bytes)
        return;
    report->has_hit_bound = 1;
    /* Within a namespace, -1 is all of its other processes. */
    kill(count <= MOST_PROCESSES ? culprit : sees_only_own ? -1 : 0, SIGKILL);
}
