/* The store's tables.
 *
 * This is format 5 (`PRAGMA user_version`), with the `application_id` 0x746b696e.
 *
 * - `function`: File, symbol, code hash and name; whether it is optimised; the first 64 bits of
 *   the SHA-1 of the text that its lines refer to.
 * - `code_line`: A function's lines that have code, whether they ran or not.
 * - `source`: Each file's latest text, as one zstd frame, and whether it is test code without
 *   probes.
 * - `site`, `place`: The blocks, comparisons, definitions and uses that have run, and their
 *   source lines.
 * - `test`: Name; runner, selector, command, folder and changes to the environment; the runner's
 *   command that listed it; its case's name in a C++ framework; the time that its program takes
 *   to start; why it is partial; whether it is retired; the globs of its scope; its snapshot.
 * - `snapshot`: A commit that tests were recorded at, and digests of the files that differed
 *   from it or were not tracked.
 * - `tag`: A test's tags.
 * - `run`: Every run's outcome, time and failure text (the cause, and the last 4 kB of output),
 *   and whether it gave a profile.
 * - `recording`: Each pass over a suite, its root, what listed it, and whether it finished. An
 *   exploration has an empty root. A negative id holds tests that another suite or store has
 *   left unconfirmed.
 * - `outside`: The blocks that ran outside any test in a recording.
 * - `profile`: A blob for each test and kind of feature.
 * - `recipe`: What it takes to run a test on mutants: digests of its programs, a hash of the
 *   machine and user that recorded it, and a fingerprint of all that its results depend on.
 * - `definition`: A test's file, function and lines; hashes of its code and parameters, and of
 *   that file; the fixtures that it used; which of its function's cases it is.
 * - `mutant`: Each mutant's name, block, source line and words.
 * - `result`: Blobs of a test's results on mutants, which add up; or why it cannot be run on
 *   them. A new fingerprint deletes them.
 * - `facts`: A blob for each test and predicate: `invokes`, `exception`, `endpoint` or `mark`. */
#pragma once

enum {
    TK_STORE_APPLICATION_ID = 0x746b696e /* "tkin" */
};

/* The `kind` of a profile's row that holds its time slices. */
#define TK_STORE_SLICES "slice"

/* SQL, and then NULL. The first makes format 1, and each after it the next format from the one
 * before. A new store takes them all, so it cannot differ from one that has been migrated. A step
 * that has been released must never change. */
extern const char *const tk_store_migrations[];
