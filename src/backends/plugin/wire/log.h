/* What a plugin, which runs inside the tests, and testkin tell each other. Nothing here belongs to
 * one language.
 *
 * testkin makes a folder with the plugin's settings. There the plugin describes the functions of
 * each source file that it instruments, and each process that runs tests appends lines to a log of
 * its own. The children of that process append to the same log, so their work lies between the
 * start and the end of its test. A line is an event as a JSON object, or else decimal numbers:
 *
 *     OWNER IS_ROUGH KEY DETAIL COUNT KEY DETAIL COUNT ...
 *
 * Rough counts have been rounded down to a power of two.
 *
 * A description of a source file has its `file` and its `functions`. Each of those has an `id`,
 * a `symbol`, `probes` and `mutants`. A probe's `part` is `block`, `comparison`, `value` or
 * `mark`, and it has `lines`. A block's `origin` is the block that leads to it, and a value's
 * `role` says whose it is. Any probe may list in `then` those that follow its statement, with
 * that statement's `block` and `line`. A mutant is its ordinal, its block, its line and its
 * words.
 *
 * The events, with their fields:
 *
 * - `command`: The `words`, `folder` and `environment` of the process that runs the tests.
 * - `start`: A test's name.
 * - `end`: Its `outcome`, `message`, `seconds` and `tags`; the owners that it `uses`; the
 *   process's `kilobytes`; its `file`, `lines`, `assertions` and `comments`; the names of its
 *   `fixtures`; the `files` of its own code, and hashes of that `code` and of its `text`; which
 *   `case` it is, of how many `cases` of its function; an `address`, which its server gets back.
 * - `withdrawal`: The test that has started does not count, since its runner will try it again.
 * - `type`: The id of a type, and its `name`.
 * - `doubt`, `unseen_file`, `unseen_function`, `refusal`: Why work may go unseen.
 * - `test_code`: The path of a file of test code that was loaded.
 * - `failure`: What has failed outside the tests. */
#pragma once

#include <stdint.h>

#define TK_PLUGIN_VARIABLE "TESTKIN_PLUGIN"        /* names the folder */
#define TK_PLUGIN_LEADER_VARIABLE "TESTKIN_LEADER" /* names the log, for children */
#define TK_PLUGIN_ORDERS_VARIABLE "TESTKIN_ORDERS" /* names a pipe, for a server of mutants */
#define TK_PLUGIN_SETTINGS_FILE "settings.json"
#define TK_PLUGIN_CACHE_FOLDER "cache" /* for the plugin's own use */
#define TK_PLUGIN_LOG_PREFIX "log-"
#define TK_PLUGIN_CODE_PREFIX "code-"
#define TK_PLUGIN_REPLY_PREFIX "\ntestkin-reply "

/* A key is a function's id, which is a hash of its file, name and code, and then the ordinal of one
 * of its probes or mutants. */
enum {
    TK_PLUGIN_ORDINAL_BITS = 18,
    TK_PLUGIN_ID_BITS = 44,
};

/* Whose work rows are. Any other owner has done work once, for several tests: it is the id of a
 * function that keeps its results, or a higher number for a fixture. */
enum {
    TK_PLUGIN_OWNER_TEST, /* the one that has started, if any */
    TK_PLUGIN_OWNER_OUTSIDE,
};

/* Keys that tell of an owner. */
enum {
    TK_PLUGIN_KEY_FILL = 1,    /* counts the results that it has computed */
    TK_PLUGIN_KEY_LASTING = 2, /* its users are not known */
};

/* The detail of a comparison. */
enum {
    TK_PLUGIN_NEAR_MASK = 7, /* the difference, from -2 to 2, plus 2 */
    TK_PLUGIN_HAS_VALUE = 8,
    TK_PLUGIN_VALUE_SHIFT = 4, /* then 6 bits of a hash of both operands */
};

/* The detail of a value is its type's id, and then a shape with its flags. The id is 0 where the
 * probe's description has the `type`. */
enum {
    TK_PLUGIN_SHAPE_BITS = 9,
    TK_PLUGIN_SHAPE_MASK = 31,
    TK_PLUGIN_IS_NEGATIVE = 32,
    TK_PLUGIN_IS_BLANK = 64,
    TK_PLUGIN_IS_NOT_ASCII = 128,
    TK_PLUGIN_IS_NOT_PRINTABLE = 256,
};

/* A comparison also has the details of its operands as values, each with one of these. */
#define TK_PLUGIN_IS_LEFT (UINT64_C(1) << 60)
#define TK_PLUGIN_IS_RIGHT (UINT64_C(1) << 61)

typedef enum {
    TK_SHAPE_ANY,
    TK_SHAPE_FALSE,
    TK_SHAPE_TRUE,
    TK_SHAPE_ZERO,
    TK_SHAPE_ONE,
    TK_SHAPE_8_BITS,
    TK_SHAPE_32_BITS,
    TK_SHAPE_53_BITS,
    TK_SHAPE_HUGE,
    TK_SHAPE_INFINITE,
    TK_SHAPE_NAN,
    TK_SHAPE_EMPTY,
    TK_SHAPE_SINGLE,
    TK_SHAPE_SEVERAL,
    TK_SHAPE_LETTER, /* text that is just one */
    TK_SHAPE_DIGIT,
    TK_SHAPE_CLASS, /* the value is the type itself */
    TK_SHAPE_NIL,
} TkPluginShape;
