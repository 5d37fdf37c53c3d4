/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A run's findings in plain words. */
#ifndef PERFVAR_REPORT_SECTIONS_FINDINGS_H
#define PERFVAR_REPORT_SECTIONS_FINDINGS_H

#include "analysis/explain/explain.h"

#define FINDINGS_NONE "No region has slow calls that cost enough to tell of."

struct wording {
	/* Its first backquotes are around the region's name. */
	char summary[4096], evidence[512], advice[512];
};

struct wording finding_words(const struct run *run, const struct finding *finding);

/* What a better recording could tell apart, or null. */
const char *findings_blind_spot(const struct run *run);

const char *cause_words(enum cause cause);

void findings_print(const struct run *run, const struct diagnosis *diagnosis);
json_t *findings_to_json(const struct run *run, const struct diagnosis *diagnosis);

#endif /* PERFVAR_REPORT_SECTIONS_FINDINGS_H */
