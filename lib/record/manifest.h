/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds run.json. The sources add their own keys, and this code writes all the others. */
#ifndef PERFVAR_RECORD_MANIFEST_H
#define PERFVAR_RECORD_MANIFEST_H

#include "record/sampler.h"

/* Returns the first manifest of a sampler whose sources are open, or null without memory. */
json_t *manifest_create(const struct sampler *sampler, char *const *argv);

void manifest_set_notes(json_t *manifest, const struct sampler *sampler);
void manifest_set_start(json_t *manifest, uint64_t start_ns);

/* Completes the manifest of a command that ended at @end_ns, and was last sampled after that. */
void manifest_set_end(json_t *manifest, const struct sampler *sampler, uint64_t end_ns,
		      uint64_t last_sample_ns, int wait_status);

#endif /* PERFVAR_RECORD_MANIFEST_H */
