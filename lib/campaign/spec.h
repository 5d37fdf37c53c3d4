/* SPDX-License-Identifier: GPL-2.0-or-later */
/* campaign.json. Documentation/man/perfvar-campaign.rst lists its fields. */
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
	/* Absolute. */
	char *folder;
	json_t *spec;
	char digest[CAMPAIGN_DIGEST_SIZE];
};

/* Null after a failure. */
json_t *campaign_read_json(const char *path, struct error *error);

/* Adds the defaults, and returns a list of notes on all that is wrong, which the caller frees. */
struct notes *campaign_complete(json_t *spec);

/* Writes a completed @spec and its digest into a folder that has none. */
int campaign_freeze(const char *folder, const json_t *spec, struct error *error);

/* Fails if the file has changed since. Close it in either case. */
int campaign_open(struct campaign *campaign, const char *folder, struct error *error);
void campaign_close(struct campaign *campaign);

/* A kernel's folder and its program have its name in lower case. */
void campaign_lower_case(char out[CAMPAIGN_NAME_SIZE], const char *kernel);

/* Its events, between commas. Returns memory to free(), or null. */
char *campaign_events_of(const json_t *profile);

#endif /* PERFVAR_CAMPAIGN_SPEC_H */
