/* Splits a suite into shards that take about as long, and in which tests repeat each other little.
 */
#pragma once

#include "advise/order.h"

#define TK_EVERY_SHARD G_MAXUINT

/* Each test's shard, from 0; TK_EVERY_SHARD for a fixture. There must be at least `shard_count`
 * other tests, and each shard gets one. The caller frees the array. */
guint *tk_shards_assign(const TkOrderer *orderer, guint shard_count);
