/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PERFVAR_DEVICE_H
#define PERFVAR_DEVICE_H

int perfvar_device_init(void);
void perfvar_device_exit(void);

#endif /* PERFVAR_DEVICE_H */
