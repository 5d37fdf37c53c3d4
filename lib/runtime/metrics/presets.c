// SPDX-License-Identifier: MIT
/* The table of presets, with the files in /proc and /sys that each one reads. */

#include <string.h>

#include "base/macros.h"
#include "runtime/metrics/presets.h"

#define SPECS(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define MEMORY(key) key ":/proc/meminfo+key=" key ":;factor=1024;unit=B"
#define NETWORK(name, file) name ":uint@/sys/class/net/*/statistics/" file "+d;unit=B"

static const struct metric_preset presets[] = {
	{ "cpufreq",
	  SPECS("cpufreq:/sys/devices/system/cpu/cpufreq/policy*/scaling_cur_freq+factor=1e-3;unit=MHz"),
	  NULL, "this machine has no cpufreq driver" },
	{ "temperatures",
	  SPECS("temperature:/sys/class/hwmon/hwmon*/temp*_input+p;factor=1e-3;unit=C"),
	  SPECS("temperature:/sys/class/thermal/thermal_zone*/temp+p;factor=1e-3;unit=C"),
	  "this machine has no temperature sensor in /sys/class/hwmon or /sys/class/thermal" },
	{ "memory",
	  SPECS(MEMORY("MemAvailable"), MEMORY("MemFree"), MEMORY("Cached"), MEMORY("Dirty"),
		MEMORY("SwapFree")),
	  NULL, "" },
	{ "network", SPECS(NETWORK("received", "rx_bytes"), NETWORK("sent", "tx_bytes")), NULL,
	  "/sys/class/net has no interface" },
};

const struct metric_preset *metric_find_preset(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(presets); i++)
		if (!strcmp(name, presets[i].name))
			return &presets[i];
	return NULL;
}
