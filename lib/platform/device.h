/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The module's ioctls. Failures are negative errnos. */
#ifndef PERFVAR_PLATFORM_DEVICE_H
#define PERFVAR_PLATFORM_DEVICE_H

#include <stdint.h>

#include <perfvar/device.h>

#include "base/array.h"

#define MODULE_PARAMETERS "/sys/module/perfvar/parameters"

/* Zero it before the first use, and free() its domains' items after the last. */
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

/* Why the module could not be used, for the error of one of the above. */
const char *module_strerror(int err);

/* The same, for an event that the module was asked to count. */
const char *module_explain_event(int err);

#endif /* PERFVAR_PLATFORM_DEVICE_H */
