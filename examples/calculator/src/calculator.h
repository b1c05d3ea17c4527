#pragma once

/* Evaluates whole-number arithmetic. Returns NULL, or what is wrong with the text. */
const char *calculate(const char *text, long *result);
