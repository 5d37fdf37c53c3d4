/* SPDX-License-Identifier: GPL-2.0-only */
/* The folder "perfvar" beside scaling_governor. */
#ifndef PERFVAR_GOVERNOR_SYSFS_H
#define PERFVAR_GOVERNOR_SYSFS_H

struct perfvar_governor;

void perfvar_governor_sysfs_init(void);

/* Gives @governor to its kobject, which frees it, also after a failure here. */
int perfvar_governor_sysfs_add(struct perfvar_governor *governor);

#endif /* PERFVAR_GOVERNOR_SYSFS_H */
