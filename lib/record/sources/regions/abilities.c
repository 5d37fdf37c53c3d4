// SPDX-License-Identifier: GPL-2.0-or-later
/* Probes the user's rights, the PMU and the sensors. */

#include <glob.h>
#include <unistd.h>

#include "base/json.h"
#include "platform/cpufreq.h"
#include "platform/perf.h"
#include "record/sources/regions/abilities.h"
#include "runtime/core/device.h"

static bool has_file(const char *pattern)
{
	glob_t found;
	bool exists = !glob(pattern, GLOB_NOSORT, NULL, &found);

	globfree(&found);
	return exists;
}

json_t *abilities_describe(void)
{
	static const struct perfvar_event cycles = { .type = PERF_TYPE_HARDWARE,
						     .config = PERF_COUNT_HW_CPU_CYCLES };
	json_t *can = json_object();

	json_put(can, "administer", json_boolean(!access("/proc/sys/kernel/panic", W_OK)));
	json_put(can, "count_hardware",
		 json_boolean(!perf_probe_pmu() || !perfvar_device_probe(&cycles)));
	json_put(can, "read_frequency", json_boolean(has_file(CPUFREQ_DIR "/policy*")));
	json_put(can, "read_temperature",
		 json_boolean(has_file("/sys/class/hwmon/hwmon*/temp*_input") ||
			      has_file("/sys/class/thermal/thermal_zone*/temp")));
	return can;
}
