// SPDX-License-Identifier: MIT
/* Reads the kernel's clock source and the time namespace's offset from sysfs and /proc. */

#include <stdlib.h>
#include <string.h>

#include "process_safety.h"
#include "system_clock.h"

bool perfvar_kernel_trusts_cycles(void)
{
	char name[32];

	perfvar_read_text(PERFVAR_CLOCKSOURCE_DIR "/current_clocksource", name, sizeof(name));
	return !strcmp(name, PERFVAR_CYCLE_CLOCKSOURCE "\n");
}

uint64_t perfvar_namespace_offset_ns(void)
{
	static const char label[] = "monotonic";
	char text[128], *field;
	uint64_t seconds;

	perfvar_read_text("/proc/self/timens_offsets", text, sizeof(text));
	field = strstr(text, label);
	if (!field)
		return 0;

	seconds = strtoll(field + strlen(label), &field, 10);
	return seconds * PERFVAR_NS_PER_S + strtoull(field, NULL, 10);
}
