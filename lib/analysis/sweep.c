// SPDX-License-Identifier: GPL-2.0-or-later

#include <math.h>

#include "analysis/sweep.h"

void sweep_add_run(struct sweep *sweep, struct sweep_row *row, const struct run *run)
{
	row->elapsed_ns[row->repeats] = run->elapsed_ns;
	row->energy_uj[row->repeats] = run->energy_total.has_gaps ? 0 : run->energy_total.uj;
	row->repeats++;
	sweep->simulated |= run->simulated;
}

void sweep_compare(struct sweep *sweep)
{
	const struct sweep_row *top = sweep->rows.items;

	array_for_each(row, &sweep->rows) {
		struct distribution energy;

		if (!row->repeats)
			continue;

		energy = statistics_describe(row->energy_uj, row->repeats);
		row->seconds = statistics_describe(row->elapsed_ns, row->repeats).median / NS_PER_S;
		row->joules = energy.min ? energy.median / PPM : 0;
		row->slowdown = row->seconds / top->seconds - 1;
		row->saving = row->joules > 0 && top->joules > 0 ? 1 - row->joules / top->joules :
								   NAN;
	}
}

static bool is_fixed(const struct sweep_row *row)
{
	return row->repeats && row->config.policy == &governor_fixed;
}

double sweep_best_saving(const struct sweep *sweep, double slowdown)
{
	double best = NAN;

	array_for_each(within, &sweep->rows) {
		if (!is_fixed(within) || within->slowdown > slowdown)
			continue;

		best = fmax(best, within->saving);
		array_for_each(beyond, &sweep->rows) {
			double share = (slowdown - within->slowdown) /
				       (beyond->slowdown - within->slowdown);

			if (is_fixed(beyond) && beyond->slowdown > slowdown)
				best = fmax(best, within->saving + share * (beyond->saving -
									    within->saving));
		}
	}
	return best;
}
