/* SPDX-License-Identifier: MIT */
/*
 * Counters need descriptors that stay open, and the program must neither run short of its own nor
 * find that the library has touched one of its files.
 */
#ifndef PERFVAR_RUNTIME_CORE_DESCRIPTOR_H
#define PERFVAR_RUNTIME_CORE_DESCRIPTOR_H

#include <stdbool.h>
#include <stdint.h>

struct perfvar_descriptor {
	int fd;
	bool uses_ration;
	bool is_event;
	/* perf's id of the event, or else the number of the device. */
	uint64_t identity;
};

/*
 * Takes over @fd, which is a perf event or the module's device, and moves it above the soft limit
 * on open files if the hard limit leaves room. If it does not and @is_rationed is set, this fails
 * with -EMFILE once the ration is used up, and closes @fd.
 */
int perfvar_descriptor_keep(struct perfvar_descriptor *kept, int fd, bool is_rationed);

/* The program may have closed it, and opened a file of its own with the same number. */
bool perfvar_descriptor_is_ours(const struct perfvar_descriptor *kept);
void perfvar_descriptor_close(const struct perfvar_descriptor *kept);

/* The ration is a sixteenth of the soft limit. These count descriptors that others hold for us. */
bool perfvar_descriptors_take_ration(unsigned int count);
void perfvar_descriptors_return_ration(unsigned int count);

#endif /* PERFVAR_RUNTIME_CORE_DESCRIPTOR_H */
