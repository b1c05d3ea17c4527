#include "backends/native/orphans.h"

enum {
    PATIENCE_MICROSECONDS = 1000 * 1000,
    PAUSE_MICROSECONDS = 5 * 1000,
};

gboolean tk_orphans_outlive(const TkChannel *channel) {
    for (int waited = 0; tk_channel_is_in_use(channel); waited += PAUSE_MICROSECONDS) {
        if (waited >= PATIENCE_MICROSECONDS)
            return TRUE;
        g_usleep(PAUSE_MICROSECONDS);
    }
    return FALSE;
}

guint64 tk_orphans_activity(const GPtrArray *channels) {
    guint64 sum = 0;
    for (guint index = 0; index < channels->len; index++)
        sum += tk_channel_activity(channels->pdata[index]);
    return sum;
}
