/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What to try about a finding, limited to what the recorded machine and account can do. */
#ifndef PERFVAR_REPORT_SECTIONS_ADVICE_H
#define PERFVAR_REPORT_SECTIONS_ADVICE_H

#include "analysis/explain/explain.h"

/* Writes clauses that are joined by semicolons. There is always at least one. */
void advice_write(char *text, size_t size, const struct summary *summary,
		  const struct finding *finding);

#endif /* PERFVAR_REPORT_SECTIONS_ADVICE_H */
