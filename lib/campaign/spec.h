/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A campaign runs every combination of some timers, profiles of counters and workloads. Its spec is
 * the file campaign.json, whose fields perfvar-campaign(1) lists. The spec is frozen by storing its
 * SHA-256 digest beside it, so that all results in one folder come from the same settings.
 */
#ifndef PERFVAR_CAMPAIGN_SPEC_H
#define PERFVAR_CAMPAIGN_SPEC_H

#include "base/error.h"
#include "base/json.h"
#include "base/notes.h"

#define CAMPAIGN_SPEC "campaign.json"
#define CAMPAIGN_DIGEST "campaign.sha256"
#define CAMPAIGN_DIGEST_SIZE 65
#define CAMPAIGN_NAME_SIZE 64
#define CAMPAIGN_MAX_CELLS 100000

struct campaign {
	/* The folder's absolute path. */
	char *folder;
	json_t *spec;
	char digest[CAMPAIGN_DIGEST_SIZE];
};

/*
 * Checks the spec in @path, completes it, and freezes it in @folder. If @path is null, it takes the
 * campaign.json in @folder, or else an example. It calls @warn for each fault in the spec, and then
 * fails.
 */
int campaign_init(const char *folder, const char *path, void (*warn)(const char *message),
		  struct error *error);

/* Returns a new reference to the contents of a JSON file, or null after a failure. */
json_t *campaign_read_json(const char *path, struct error *error);

/*
 * Adds the defaults to @spec, and checks it. Returns a note for each fault, in a list that the
 * caller frees, or null without memory.
 */
struct notes *campaign_complete(json_t *spec);

/* Writes a completed @spec and its digest into @folder. Fails if that already has a digest. */
int campaign_freeze(const char *folder, const json_t *spec, struct error *error);

/*
 * Reads the frozen campaign in @folder, and fails if its spec has changed since it was frozen.
 * Close @campaign also after a failure.
 */
int campaign_open(struct campaign *campaign, const char *folder, struct error *error);
void campaign_close(struct campaign *campaign);

/* Copies a name in lower case, as a kernel's folder and its program have it. */
void campaign_lower_case(char out[CAMPAIGN_NAME_SIZE], const char *kernel);

/* Returns the events of @profile, separated by commas, in memory to free(), or null. */
char *campaign_events_of(const json_t *profile);

#endif /* PERFVAR_CAMPAIGN_SPEC_H */
