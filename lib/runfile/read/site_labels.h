/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Readable names for the places in a program's code that regions are named after. Such a site is
 * stored as OBJECT+0xOFFSET, and a manifest's "sites" may give its function, file and line.
 */
#ifndef PERFVAR_RUNFILE_READ_SITE_LABELS_H
#define PERFVAR_RUNFILE_READ_SITE_LABELS_H

#include "base/array.h"
#include "base/json.h"
#include "base/map.h"

struct site_label {
	char *name, *label;
	/* How many of the function, the file and the line are known. */
	int nr_known;
	/* Sites with the same label are numbered from one. A site that is alone has zero. */
	size_t number;
};

/* A zeroed one is empty. */
struct site_labels {
	DECLARE_ARRAY(struct site_label, list);
	struct map indices;
};

/* Adds one manifest's "sites". Of two entries for a site, the fuller counts. Fails with -ENOMEM. */
int site_labels_add(struct site_labels *sites, json_t *stored);

/* Numbers the sites that look alike. Call this after the last site_labels_add(). Fails with -ENOMEM. */
int site_labels_finish(struct site_labels *sites);

/* Returns the site in which the region's name ends, or null if that is no known site. */
const struct site_label *site_labels_find(const struct site_labels *sites, const char *region);

/* Returns the region's name with the label of its site, to free(), or null without memory. */
char *site_labels_apply(const struct site_labels *sites, const char *region);

void site_labels_free(struct site_labels *sites);

#endif /* PERFVAR_RUNFILE_READ_SITE_LABELS_H */
