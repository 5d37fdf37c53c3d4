/* SPDX-License-Identifier: GPL-2.0-only */
/* Decides which of the rights of <perfvar/device.h> a user has. */
#ifndef PERFVAR_RIGHTS_H
#define PERFVAR_RIGHTS_H

#include <linux/types.h>

struct cred;
struct file;

/* The credentials of a user whose rights can be checked again later, from any task. */
struct perfvar_subject {
	const struct cred *cred;
	bool is_root;
};

/* These two take no reference to the credentials. */
struct perfvar_subject perfvar_opener_of(const struct file *file);
struct perfvar_subject perfvar_current_subject(void);

/* Returns the PERFVAR_RIGHT_* bits that @subject has at this moment. */
u32 perfvar_rights_of(struct perfvar_subject subject);

#endif /* PERFVAR_RIGHTS_H */
