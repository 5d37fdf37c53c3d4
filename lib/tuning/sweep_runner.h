/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Measures a sweep: runs one command at each frequency and under each policy, in rounds. */
#ifndef PERFVAR_TUNING_SWEEP_RUNNER_H
#define PERFVAR_TUNING_SWEEP_RUNNER_H

#include "analysis/sweep.h"
#include "base/error.h"

struct sweep_request {
	/* The command. Its standard output goes to standard error. */
	char *const *argv;
	/* Each run gets a folder inside this one. */
	const char *folder;
	/* Words of the form KEY=VALUE. Each applies to every policy that has the tunable. */
	const char *const *settings;
	size_t nr_settings;
	/* The number of runs for each row, up to SWEEP_MAX_REPEATS. */
	size_t repeats;
	/* Tells the user of trouble that does not end the sweep. */
	void (*warn)(const char *message);
	/* Is called before each run, with the name of the run's folder. */
	void (*announce)(const char *name);
};

/* Returns whether @setting names a tunable of any policy but "fixed", which the sweep sets. */
bool sweep_takes_setting(const char *setting);

/* Fails with -EINVAL if any policy refuses the settings of @request. */
int sweep_check_settings(const struct sweep_request *request, struct error *error);

/*
 * Measures the idle power and every row into @sweep, which is zeroed, and compares the rows. A
 * policy that this machine cannot run is left out with a warning. The caller frees the items of
 * @sweep's rows, also after a failure.
 */
int sweep_measure(struct sweep *sweep, const struct sweep_request *request, struct error *error);

#endif /* PERFVAR_TUNING_SWEEP_RUNNER_H */
