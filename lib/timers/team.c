// SPDX-License-Identifier: GPL-2.0-or-later
/* Shares failures and samples within a team, in the same way for threads and for ranks. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "timers/team.h"

int team_agree(const struct team_member *member, int err, struct error *error)
{
	if (member->operations->any(member, err) && !err)
		return error_set(error, -ECANCELED, "another rank or thread could not start");
	return err;
}

int team_allocate(const struct team_member *member, double **values, size_t count,
		  struct error *error)
{
	*values = NULL;
	if (count * member->size > TEAM_MAX_SAMPLES)
		return error_set(error, -E2BIG,
				 "%d times %zu samples are more than the limit of %d; "
				 "take fewer samples, or use fewer threads or ranks",
				 member->size, count, TEAM_MAX_SAMPLES);

	/*
	 * MPI cannot gather into the buffer that it sends from, so the root has one more part, for
	 * a copy of its own values.
	 */
	*values = calloc(count * (member->rank ? 1 : member->size + 1), sizeof(**values));
	return team_agree(member, *values ? 0 : error_no_memory(error), error);
}

void team_pool(const struct team_member *member, double *values, size_t count)
{
	const double *mine = values;

	if (!member->rank)
		mine = memcpy(values + count * member->size, values, count * sizeof(*values));
	member->operations->gather(member, mine, count, values);
}
