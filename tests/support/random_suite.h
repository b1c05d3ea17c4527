#pragma once

#include "suite/suite.h"

/* Families of similar tests, with many exact copies and ties, and some of every eligibility. */
TkSuite *random_suite(guint32 seed, guint test_count);
