/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PERFVAR_DEVICE_H
#define PERFVAR_DEVICE_H

struct file;

/* Null for a file of another kind. */
struct perfvar_client *perfvar_device_client(struct file *file);

int perfvar_device_init(void);
void perfvar_device_exit(void);

#endif /* PERFVAR_DEVICE_H */
