// SPDX-License-Identifier: GPL-2.0-or-later
/* First come, first served: no job starts before one that is ahead of it in the queue. */

#include "sim/policies/policies.h"

const struct sim_policy sim_fcfs = {
	.name = "fcfs",
	.summary = "first come, first served",
	.pass = scheduler_start_heads,
};
