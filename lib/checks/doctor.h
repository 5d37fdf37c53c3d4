/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef PERFVAR_TOOLS_DOCTOR_H
#define PERFVAR_TOOLS_DOCTOR_H

#include <stddef.h>

enum health {
	HEALTH_OK,
	/* It works in part, or through a fallback. */
	HEALTH_LIMITED,
	HEALTH_MISSING,
};

struct checkup {
	enum health health;
	char detail[512];
	/* A command. Empty if all is well. */
	char fix[512];
};

struct check {
	const char *name;
	void (*examine)(struct checkup *checkup);
};

extern const struct check doctor_checks[];
extern const size_t doctor_nr_checks;

#endif /* PERFVAR_TOOLS_DOCTOR_H */
