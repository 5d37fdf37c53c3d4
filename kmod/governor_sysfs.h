/* SPDX-License-Identifier: GPL-2.0-only */
/* The governor's sysfs folder, "perfvar", which lies beside scaling_governor. */
#ifndef PERFVAR_GOVERNOR_SYSFS_H
#define PERFVAR_GOVERNOR_SYSFS_H

struct perfvar_governor;

void perfvar_governor_sysfs_init(void);

/* Creates the folder. The kobject owns @governor from here on, and frees it even on failure. */
int perfvar_governor_sysfs_add(struct perfvar_governor *governor);

#endif /* PERFVAR_GOVERNOR_SYSFS_H */
