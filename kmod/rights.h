/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PERFVAR_RIGHTS_H
#define PERFVAR_RIGHTS_H

#include <linux/types.h>

struct cred;
struct file;

/* Someone whose rights can be looked up again later, from any task. */
struct perfvar_subject {
	const struct cred *cred;
	bool is_root;
};

/* These take no reference to the credentials. */
struct perfvar_subject perfvar_opener_of(const struct file *file);
struct perfvar_subject perfvar_current_subject(void);

u32 perfvar_rights_of(struct perfvar_subject subject);

#endif /* PERFVAR_RIGHTS_H */
