/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A finding in plain words. */
#ifndef PERFVAR_REPORT_SECTIONS_FINDING_WORDS_H
#define PERFVAR_REPORT_SECTIONS_FINDING_WORDS_H

#include "analysis/explain/explain.h"

struct wording {
	/* These say what is slow and why, who did it and at what cost, and what to try. */
	char headline[4096], evidence[4096], advice[1024];
	/*
	 * Where the headline has the region's name, between backquotes. The length is zero if not.
	 */
	size_t name_at, name_length;
};

struct wording finding_words(const struct summary *summary, const struct diagnosis *diagnosis,
			     const struct finding *finding);

/* Returns a cause as it is named within a sentence. */
const char *cause_words(enum cause cause);

#endif /* PERFVAR_REPORT_SECTIONS_FINDING_WORDS_H */
