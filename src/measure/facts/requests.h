/* Finds the calls that send HTTP requests. */
#pragma once

#include "measure/facts/endpoint_rules.h"
#include "suite/facts.h"

/* Gives those calls their `http_method` and `uri`. */
void tk_requests_find(TkFacts *facts, TkEndpointRules *rules);
