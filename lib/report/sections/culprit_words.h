/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A culprit in plain words, and as JSON. */
#ifndef PERFVAR_REPORT_SECTIONS_CULPRIT_WORDS_H
#define PERFVAR_REPORT_SECTIONS_CULPRIT_WORDS_H

#include "analysis/explain/explain.h"
#include "report/render/document.h"

struct phrase {
	char text[1536];
};

/* Appends to the text in @buffer, as far as that has room. */
void append_text(char *buffer, size_t size, const char *format, ...) __printf(3, 4);

/* Returns a share in percent, with two digits. */
struct number_text format_percent(double share);

/* Returns what time was lost to, such as "the task cron (pid 7) on CPU 3". */
struct phrase culprit_phrase(const struct culprit *culprit);

/* Appends a sentence on each of the finding's culprits but @told, which may be null. */
void append_culprits(char *buffer, size_t size, const struct finding *finding,
		     const struct culprit *told);

/* Writes the culprit's members into the document's current object. */
void write_culprit(struct document *document, const struct culprit *culprit);

#endif /* PERFVAR_REPORT_SECTIONS_CULPRIT_WORDS_H */
