/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The result of perfvar governor sweep, as text and as JSON. */
#ifndef PERFVAR_TOOLS_GOVERNOR_SWEEP_OUTPUT_H
#define PERFVAR_TOOLS_GOVERNOR_SWEEP_OUTPUT_H

#include "analysis/sweep.h"

void sweep_print_text(const struct sweep *sweep);
void sweep_print_json(const struct sweep *sweep);

#endif /* PERFVAR_TOOLS_GOVERNOR_SWEEP_OUTPUT_H */
