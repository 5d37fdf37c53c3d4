// SPDX-License-Identifier: MIT

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "guest.h"
#include "system_clock.h"

/* Leaves @text empty if the file cannot be read. */
static void read_text(const char *path, char *text, size_t size)
{
	struct perfvar_host_state host = perfvar_enter_system();
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = 0;

	if (fd >= 0) {
		length = read(fd, text, size - 1);
		close(fd);
	}
	text[length > 0 ? length : 0] = '\0';
	perfvar_leave_system(host);
}

bool perfvar_kernel_trusts_cycles(void)
{
	char name[32];

	read_text(PERFVAR_CLOCKSOURCE_DIR "/current_clocksource", name, sizeof(name));
	return !strcmp(name, "tsc\n");
}

uint64_t perfvar_namespace_offset_ns(void)
{
	static const char label[] = "monotonic";
	char text[128], *field;
	uint64_t seconds;

	read_text("/proc/self/timens_offsets", text, sizeof(text));
	field = strstr(text, label);
	if (!field)
		return 0;

	seconds = strtoll(field + strlen(label), &field, 10);
	return seconds * PERFVAR_NS_PER_S + strtoull(field, NULL, 10);
}
