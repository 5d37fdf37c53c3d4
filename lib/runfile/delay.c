// SPDX-License-Identifier: GPL-2.0-or-later
/* The words that delays.csv has for its kinds and its evidence. */

#include "runfile/delay.h"

const char *const delay_kind_names[NR_DELAY_KINDS] = {
	[DELAY_TASK] = "task",
	[DELAY_IRQ] = "irq",
	[DELAY_SOFTIRQ] = "softirq",
	[DELAY_CGROUP] = "cgroup",
	[DELAY_HYPERVISOR] = "hypervisor",
	[DELAY_WAIT] = "wait",
};

const char *const delay_evidence_names[NR_DELAY_EVIDENCES] = {
	[DELAY_EXACT] = "exact",
	[DELAY_INFERRED] = "inferred",
	[DELAY_SAMPLED] = "sampled",
};
