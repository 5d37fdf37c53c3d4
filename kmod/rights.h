/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PERFVAR_RIGHTS_H
#define PERFVAR_RIGHTS_H

#include <linux/types.h>

struct file;

u32 perfvar_rights_of_opener(const struct file *file);
u32 perfvar_rights_of_current(void);

#endif /* PERFVAR_RIGHTS_H */
