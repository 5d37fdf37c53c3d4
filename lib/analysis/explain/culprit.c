// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeps a finding's list of culprits in order. */

#include <math.h>
#include <string.h>

#include "analysis/explain/culprit.h"

#define MIN_SHARE 0.1

const char *culprit_kind_name(enum culprit_kind kind)
{
	static const char *const names[] = {
		[CULPRIT_TASK] = "task",	 [CULPRIT_IRQ] = "irq",
		[CULPRIT_CGROUP] = "cgroup",	 [CULPRIT_HYPERVISOR] = "hypervisor",
		[CULPRIT_WAIT] = "wait",	 [CULPRIT_PARTNER] = "partner",
		[CULPRIT_FUNCTION] = "function", [CULPRIT_PERFVAR] = "perfvar",
	};

	return names[kind];
}

void culprits_add(struct culprits *culprits, struct culprit culprit)
{
	size_t at = 0;

	culprit.share = fmin(culprit.share, 1);
	while (at < culprits->count && culprits->items[at].share >= culprit.share)
		at++;
	if (!(culprit.share >= MIN_SHARE) || at == MAX_CULPRITS)
		return;
	culprits->count += culprits->count < MAX_CULPRITS;
	memmove(&culprits->items[at + 1], &culprits->items[at],
		(culprits->count - 1 - at) * sizeof(culprit));
	culprits->items[at] = culprit;
}

const struct culprit *culprits_find(const struct culprits *culprits, enum culprit_kind kind)
{
	for (size_t i = 0; i < culprits->count; i++)
		if (culprits->items[i].kind == kind)
			return &culprits->items[i];
	return NULL;
}

const struct culprit *culprits_root(const struct culprits *culprits)
{
	for (size_t i = 0; i < culprits->count; i++)
		if (culprits->items[i].kind != CULPRIT_PARTNER &&
		    !culprits->items[i].is_for_partner)
			return &culprits->items[i];
	return NULL;
}

bool culprit_is_same(const struct culprit *a, const struct culprit *b)
{
	return a && b && a->kind == b->kind && !strcmp(a->name, b->name);
}
