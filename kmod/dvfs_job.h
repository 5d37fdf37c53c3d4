/* SPDX-License-Identifier: GPL-2.0-only */
/* Policies that cap the frequency for a job. The ABI is in <perfvar/governor.h>. */
#ifndef PERFVAR_DVFS_JOB_H
#define PERFVAR_DVFS_JOB_H

#include <linux/list.h>

#include <perfvar/governor.h>

#include "argument.h"
#include "rights.h"

struct governor_config;

/* @claims is a descriptor's list. @owner's credentials must last as long as it does. */
int perfvar_job_claim(struct list_head *claims, struct perfvar_subject owner,
		      const struct governor_config *config, struct perfvar_claim_request *request);

int perfvar_job_read(struct list_head *claims, struct perfvar_decisions_reading *reading,
		     struct perfvar_user_array decisions);

/* The caps that no other rank shares are gone on return. */
void perfvar_job_release(struct list_head *claims);

#endif /* PERFVAR_DVFS_JOB_H */
