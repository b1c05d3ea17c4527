/* Splits a suite into shards that take about as long, and in which tests repeat each other little.
 *
 * The longest test is placed first. It goes to the shard that it adds most features to, of those
 * with room. The longest shard is at most 2% longer than under the usual longest-first rule, to
 * which it falls back. */
#pragma once

#include "advise/order.h"

#define TK_EVERY_SHARD G_MAXUINT

/* The tests of one listed command cannot be parted, and a fixture is in every shard. */
guint tk_shards_most(const TkSuite *suite);
/* Each test's shard, from 0; TK_EVERY_SHARD for a fixture. With no more shards than the most, none
 * is empty. The caller frees the array. */
guint *tk_shards_assign(const TkOrderer *orderer, guint shard_count);
/* The tests (TkPick) of one of those shards, best first. */
GArray *tk_shard_order(TkOrderer *orderer, const guint *shards, guint shard);
