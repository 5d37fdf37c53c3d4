/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The conditions under which a campaign's cells may run. Each function fails with a message that
 * says which is not met.
 */
#ifndef PERFVAR_CAMPAIGN_READINESS_H
#define PERFVAR_CAMPAIGN_READINESS_H

#include "campaign/spec.h"

/* Fails if the user has an MPI job on this host, since that would disturb the times. */
int readiness_check_jobs(struct error *error);

/* Fails if the campaign is for another host, or if readiness_check_jobs() fails. */
int readiness_check_machine(const struct campaign *campaign, struct error *error);

/* Fails unless the campaign's folder has a passed pretest of the same spec. */
int readiness_check_pretest(const struct campaign *campaign, struct error *error);

#endif /* PERFVAR_CAMPAIGN_READINESS_H */
