// SPDX-License-Identifier: GPL-2.0-or-later

#include "sim/policies/policies.h"

const struct sim_policy sim_fcfs = {
	.name = "fcfs",
	.summary = "first come, first served",
	.pass = scheduler_start_heads,
};
