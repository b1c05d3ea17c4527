/* People share stores and reports, so what may be a secret stays out of them. In its place stands
 * <env:NAME>, which names the variable that held it, or that must hold it to run the command again.
 */
#pragma once

#include "util/launch.h"

/* The secrets of testkin's environment and of one command. */
typedef struct TkSecrets TkSecrets;

/* `launch` may be NULL. */
TkSecrets *tk_secrets_new(const TkLaunch *launch);
void tk_secrets_free(TkSecrets *secrets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSecrets, tk_secrets_free)

/* These replace a text that the caller owns, and that may be NULL. A name only loses the values
 * that are known, so that two names stay two. Output also loses any that stands beside a secret's
 * name. */
void tk_secrets_mask_name(const TkSecrets *secrets, char **name);
void tk_secrets_mask_output(const TkSecrets *secrets, char **output);

/* A masked copy. */
GStrv tk_command_masked(const char *const *command);
/* A change to a variable also loses the part that was inherited, secret or not. */
void tk_launch_mask(TkLaunch *launch);
/* Fills in a masked command from the environment. Fails with TK_ERROR_NOT_STARTED. */
gboolean tk_command_unmask(GStrv command, GError **error);

/* For NAME=VALUE: whether it has a secret, or its value comes from a variable of the environment.
 */
gboolean tk_setting_may_be_secret(const char *setting);
