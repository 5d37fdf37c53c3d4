/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls the module's ioctls on /dev/perfvar. The functions fail with negative errnos. */
#ifndef PERFVAR_PLATFORM_DEVICE_H
#define PERFVAR_PLATFORM_DEVICE_H

#include <stdint.h>

#include <perfvar/device.h>

#include "base/array.h"

#define MODULE_PARAMETERS "/sys/module/perfvar/parameters"

/*
 * A reading of the module's energy. Zero it before its first use, and free() the items of its
 * domains after the last.
 */
struct module_energy {
	uint64_t time_ns;
	uint64_t since_ns;
	DECLARE_ARRAY(struct perfvar_energy_domain, domains);
};

int module_open(void);
int module_get_info(int fd, struct perfvar_info *info);

/* Fails with -ENOTTY for a module that lacks @feature, and -EACCES without @right. */
int module_offers(struct perfvar_info *info, uint64_t feature, uint32_t right);

int module_get_energy(int fd, struct module_energy *energy);

/* Says why the module could not be used, given the error of one of the functions above. */
const char *module_strerror(int err);

/* Does the same for the error of an event that the module was asked to count. */
const char *module_explain_event(int err);

#endif /* PERFVAR_PLATFORM_DEVICE_H */
