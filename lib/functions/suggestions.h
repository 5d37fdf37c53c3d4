/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Says why a pattern has matched nothing, and which functions the user may have meant. */
#ifndef PERFVAR_FUNCTIONS_SUGGESTIONS_H
#define PERFVAR_FUNCTIONS_SUGGESTIONS_H

#include "functions/pattern.h"
#include "symbols/libraries.h"

/*
 * Sets @advice to a clause that can follow "no function matches PATTERN; ". This reads all symbols
 * of the @objects. @stripped is the path of a program among them that has no symbol table, or null.
 */
void suggestions_make(const struct pattern *pattern, const struct path_list *objects,
		      const char *stripped, struct error *advice);

#endif /* PERFVAR_FUNCTIONS_SUGGESTIONS_H */
