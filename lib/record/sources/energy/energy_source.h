/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source of energy, which reads one meter for each group of domains. */
#ifndef PERFVAR_RECORD_SOURCES_ENERGY_ENERGY_SOURCE_H
#define PERFVAR_RECORD_SOURCES_ENERGY_ENERGY_SOURCE_H

#include "record/source.h"
#include "record/sources/energy/energy.h"

struct group_meter {
	const struct energy_group *group;
	struct energy_meter meter;
};

struct energy_meters {
	/* One meter for each group, also for those that this machine lacks. RAPL's comes first. */
	DECLARE_ARRAY(struct group_meter, groups);
	/* Why the script of the settings could not be used. The text is empty if it could. */
	struct error script_failure;
	/* The start of the interval whose energy the domains hold. */
	uint64_t begin_ns;
	/* Receives each sample. The domains are reset after it. */
	void (*take)(struct energy_meters *meters, uint64_t now_ns);
	void *take_data;
};

/* The state of this source is a struct energy_meters. */
extern const struct source_ops energy_source;

/* Opens energy_source with a list of groups that ends with a null. Its open() calls this. */
int energy_source_open_groups(struct source *source, const struct energy_group *const *groups,
			      struct error *error);

#endif /* PERFVAR_RECORD_SOURCES_ENERGY_ENERGY_SOURCE_H */
