/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The writers of the single formats. Errors of writing to a stream are left in that stream. */
#ifndef PERFVAR_REPORT_EXPORT_FORMATS_H
#define PERFVAR_REPORT_EXPORT_FORMATS_H

#include "analysis/explain/explain.h"
#include "report/export/export.h"

int export_calls_csv(struct summary *summary, FILE *out, struct error *error);
int export_readings_csv(struct summary *summary, FILE *out, struct error *error);
int export_perfetto(struct summary *summary, FILE *out, struct error *error);

enum call_speed {
	/* The sample lies in no call. */
	SPEED_NONE,
	SPEED_TYPICAL,
	SPEED_SLOW,
	NR_SPEEDS,
};

struct folded_stacks {
	const struct timeline *timeline;
	/*
	 * The number of samples that end at each frame. The caller frees this, also after a
	 * failure.
	 */
	uint32_t (*counts)[NR_SPEEDS];
};

int folded_stacks_count(struct folded_stacks *folded, const struct summary *summary,
			const struct diagnosis *diagnosis);

/* With @has_root, each stack starts with the word "slow" or "typical". */
void folded_stacks_write(const struct folded_stacks *folded, enum call_speed speed, bool has_root,
			 FILE *out);

/* Writes traces.otf2 and its parts into @folder. Only a build with HAVE_OTF2 has this. */
int export_otf2(struct summary *summary, const char *folder, struct error *error);

#endif /* PERFVAR_REPORT_EXPORT_FORMATS_H */
