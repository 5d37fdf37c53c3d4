/* SPDX-License-Identifier: MIT */
/*
 * Keeps the descriptors of counters out of the program's way. The program must not run short of
 * descriptors, and the library must never touch one of the program's files.
 *
 * Descriptors that cannot be moved above the soft limit on open files, and that the program did not
 * ask for, count against a budget of a sixteenth of that limit.
 */
#ifndef PERFVAR_RUNTIME_CORE_DESCRIPTOR_H
#define PERFVAR_RUNTIME_CORE_DESCRIPTOR_H

#include <stdbool.h>
#include <stdint.h>

struct perfvar_descriptor {
	int fd;
	bool uses_budget;
	bool is_event;
	/* perf's id of the event if @is_event is set, or else the device number. */
	uint64_t identity;
};

/*
 * Takes over @fd, which is a perf event or the module's device, and moves it above the soft limit
 * on open files if the hard limit leaves room. If there is no room and @is_budgeted is set, the
 * descriptor counts against the budget. Returns 0, or closes @fd and returns -EMFILE if the budget
 * is used up.
 */
int perfvar_descriptor_keep(struct perfvar_descriptor *kept, int fd, bool is_budgeted);

/* Returns false if the program has closed the descriptor, and perhaps reused its number. */
bool perfvar_descriptor_is_ours(const struct perfvar_descriptor *kept);
void perfvar_descriptor_close(const struct perfvar_descriptor *kept);

/* These account for descriptors that PAPI opens for us. Taking fails if the budget is used up. */
bool perfvar_descriptor_budget_take(unsigned int count);
void perfvar_descriptor_budget_return(unsigned int count);

#endif /* PERFVAR_RUNTIME_CORE_DESCRIPTOR_H */
