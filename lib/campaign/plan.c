// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists a campaign's cells in the order in which they run, and names their folders. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "campaign/cell.h"

/*
 * Returns the kernel that "pretest_kernel" names, or the first if the campaign has no such kernel.
 */
static const char *pretest_kernel(const json_t *spec)
{
	const char *wanted = json_get_text(spec, "pretest_kernel", "");
	const json_t *kernels = json_object_get(spec, "kernels"), *kernel;
	size_t i;

	json_array_foreach(kernels, i, kernel)
		if (!strcasecmp(json_string_value(kernel), wanted))
			return json_string_value(kernel);
	return json_string_value(json_array_get(kernels, 0));
}

/* POSIX defines the numbers of nrand48(), so a campaign has the same order on every machine. */
static void shuffle(struct cell *cells, size_t count, unsigned short random[3])
{
	while (count > 1) {
		struct cell *chosen = &cells[nrand48(random) % count--], last = cells[count];

		cells[count] = *chosen;
		*chosen = last;
	}
}

int cells_plan(struct cells *cells, const struct campaign *campaign, bool is_pretest)
{
	const json_t *spec = campaign->spec, *kernels = json_object_get(spec, "kernels");
	const json_t *timers = json_object_get(spec, "timers");
	const json_t *profiles = json_object_get(spec, "counter_profiles");
	size_t nr_timers = json_array_size(timers),
	       nr_settings = nr_timers * json_array_size(profiles);
	size_t count = nr_settings * (is_pretest ? 1 : json_array_size(kernels));
	json_int_t repeats = is_pretest ? 1 : json_integer_value(json_object_get(spec, "repeats"));
	json_int_t seed = json_integer_value(json_object_get(spec, "seed"));
	unsigned short random[3] = { seed, seed >> 16, seed >> 32 };

	for (unsigned int repeat = 1; repeat <= repeats; repeat++) {
		struct cell *round = array_extend(&cells->list, count);

		if (!round)
			return -ENOMEM;
		for (size_t i = 0; i < count; i++)
			round[i] = (struct cell){
				is_pretest ?
					pretest_kernel(spec) :
					json_string_value(json_array_get(kernels, i / nr_settings)),
				json_string_value(json_array_get(timers, i % nr_timers)),
				json_array_get(profiles, i % nr_settings / nr_timers),
				repeat,
				is_pretest,
			};
		shuffle(round, count, random);
	}
	return 0;
}

void cell_folder(char path[PATH_MAX], const struct campaign *campaign, const struct cell *cell)
{
	char kernel[CAMPAIGN_NAME_SIZE];

	campaign_lower_case(kernel, cell->kernel);
	snprintf(path, PATH_MAX, "%s/%s/%s_%s/%s/data_r%u", campaign->folder,
		 cell->is_pretest ? CAMPAIGN_PRETEST : "runs", cell->timer,
		 json_get_text(cell->profile, "name", ""), kernel, cell->repeat);
}
