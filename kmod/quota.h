/* SPDX-License-Identifier: GPL-2.0-only */
/* Bounds the kernel memory that one user can make the module hold. */
#ifndef PERFVAR_QUOTA_H
#define PERFVAR_QUOTA_H

#include "rights.h"

struct perfvar_account;

/* Memory that has been charged to a user's account. Zero it before use. */
struct perfvar_charge {
	struct perfvar_account *account;
	size_t bytes;
};

/*
 * Charges @bytes to @payer, unless that is root. Returns 0, -EDQUOT past the limit, or -ENOMEM.
 * This takes no lock that is held across a page fault.
 */
int perfvar_charge(struct perfvar_charge *charge, struct perfvar_subject payer, size_t bytes);
void perfvar_uncharge(struct perfvar_charge *charge);

#endif /* PERFVAR_QUOTA_H */
