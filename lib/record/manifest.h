/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds run.json. */
#ifndef PERFVAR_RECORD_MANIFEST_H
#define PERFVAR_RECORD_MANIFEST_H

#include "record/sampler.h"

/* The result shares the sampler's lists of notes. Returns null without memory. */
json_t *manifest_create(const struct sampler *sampler, char *const *argv,
			const struct launched_job *job);

void manifest_set_notes(json_t *manifest, const struct sampler *sampler);
void manifest_set_start(json_t *manifest, uint64_t start_ns);
void manifest_set_end(json_t *manifest, const struct sampler *sampler, uint64_t end_ns,
		      int wait_status);

#endif /* PERFVAR_RECORD_MANIFEST_H */
