/* SPDX-License-Identifier: GPL-2.0-only */
/* Registers /dev/perfvar, and recognises its descriptors. */
#ifndef PERFVAR_DEVICE_H
#define PERFVAR_DEVICE_H

struct file;

/* Returns the state of a descriptor of /dev/perfvar, or NULL for any other file. */
struct perfvar_client *perfvar_device_client(struct file *file);

int perfvar_device_init(void);
void perfvar_device_exit(void);

#endif /* PERFVAR_DEVICE_H */
