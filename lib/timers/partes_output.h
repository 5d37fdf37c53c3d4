/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What perfvar partes prints. */
#ifndef PERFVAR_TIMERS_PARTES_OUTPUT_H
#define PERFVAR_TIMERS_PARTES_OUTPUT_H

#include "timers/partes.h"

void partes_print(const struct partes_series series[2], const struct partes_settings *settings,
		  int nr_members, bool as_json);
void partes_print_search(struct partes_search *search, const struct partes_settings *settings,
			 double tolerance, bool as_json);

#endif /* PERFVAR_TIMERS_PARTES_OUTPUT_H */
