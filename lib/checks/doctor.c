// SPDX-License-Identifier: GPL-2.0-or-later
/* The doctor's checks. Where they can, they try what perfvar run would do. */

#include <errno.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "checks/doctor.h"
#include "platform/machine.h"
#include "platform/netlink.h"
#include "platform/perf.h"
#include "record/sources/energy/energy.h"
#include "runtime/core/device.h"
#include "runtime/core/system_clock.h"

#define SECURE_BOOT_VARIABLE \
	"/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
/* An EFI variable's file starts with four bytes of attributes. */
#define EFI_VALUE_OFFSET 4

#define LOAD_MODULE "make module && sudo insmod build/kmod/host/perfvar.ko"

static __printf(3, 4) void find(struct checkup *checkup, enum health health, const char *format,
				...)
{
	va_list arguments;

	checkup->health = health;
	va_start(arguments, format);
	vsnprintf(checkup->detail, sizeof(checkup->detail), format, arguments);
	va_end(arguments);
}

static void prescribe(struct checkup *checkup, const char *command)
{
	snprintf(checkup->fix, sizeof(checkup->fix), "%s", command);
}

static void prescribe_right(struct checkup *checkup, const char *right)
{
	snprintf(checkup->fix, sizeof(checkup->fix),
		 "echo %u | sudo tee " MODULE_PARAMETERS "/%s_gid", getegid(), right);
}

static bool module_is_loaded(void)
{
	return !access(MODULE_PARAMETERS, F_OK);
}

/* Copies the first path that matches, unless @path is null. */
static bool find_path(const char *pattern, char *path, size_t size)
{
	glob_t matches;

	if (glob(pattern, 0, NULL, &matches))
		return false;
	if (path)
		snprintf(path, size, "%s", matches.gl_pathv[0]);
	globfree(&matches);
	return true;
}

static const char *netlink_state(void)
{
#ifdef HAVE_LIBNL
	struct module_socket *socket;
	struct perfvar_info info;
	int err = module_socket_open(&socket);

	if (!err) {
		err = module_socket_get_info(socket, &info);
		module_socket_close(socket);
	}
	return err ? "netlink does not" : "so does netlink";
#else
	return "netlink is untried, as this build has no libnl";
#endif
}

static void examine_module(struct checkup *checkup)
{
	int fd = module_open();
	struct perfvar_info info;
	int err = fd < 0 ? fd : module_get_info(fd, &info);

	if (fd >= 0)
		close(fd);

	if (!err) {
		find(checkup, HEALTH_OK, PERFVAR_DEVICE_PATH " answers, %s; your rights:%s%s%s",
		     netlink_state(), info.rights & PERFVAR_RIGHT_MEASURE ? " measure" : "",
		     info.rights & PERFVAR_RIGHT_ENERGY ? " energy" : "",
		     info.rights & PERFVAR_RIGHT_FREQUENCY ? " frequency" : "");
	} else if (err == -EACCES) {
		find(checkup, HEALTH_LIMITED, "loaded, but you have none of its rights");
		prescribe_right(checkup, "measure");
	} else {
		find(checkup, HEALTH_MISSING, "%s", module_strerror(err));
		prescribe(checkup,
			  module_is_loaded() ?
				  "start the container with --device " PERFVAR_DEVICE_PATH :
				  LOAD_MODULE);
	}
}

static void examine_secure_boot(struct checkup *checkup)
{
	char variable[EFI_VALUE_OFFSET + 2] = "", lockdown[64], enforce[4];
	bool is_on, needs_signature;

	file_read(variable, sizeof(variable), SECURE_BOOT_VARIABLE);
	file_read(lockdown, sizeof(lockdown), "/sys/kernel/security/lockdown");
	file_read(enforce, sizeof(enforce), "/sys/module/module/parameters/sig_enforce");
	is_on = variable[EFI_VALUE_OFFSET] == 1;
	needs_signature = is_on || *enforce == 'Y' || (*lockdown && !strstr(lockdown, "[none]"));

	if (!needs_signature) {
		find(checkup, HEALTH_OK, "off, so an unsigned module loads");
	} else if (module_is_loaded()) {
		find(checkup, HEALTH_OK, "%s, and the module's signature was accepted",
		     is_on ? "on" : "off");
	} else {
		find(checkup, HEALTH_LIMITED, "%s the module must be signed with an enrolled key",
		     is_on ? "on, so" : "off, but");
		prescribe(
			checkup,
			"/lib/modules/$(uname -r)/build/scripts/sign-file sha256 KEY CERT.der perfvar.ko && sudo mokutil --import CERT.der");
	}
}

static void examine_clocksource(struct checkup *checkup)
{
	char current[PERFVAR_CLOCKSOURCE_SIZE], available[256];

	if (file_read(current, sizeof(current), PERFVAR_CLOCKSOURCE_DIR "/current_clocksource"))
		snprintf(current, sizeof(current), "unknown");
	file_read(available, sizeof(available), PERFVAR_CLOCKSOURCE_DIR "/available_clocksource");

	if (perfvar_kernel_trusts_cycles()) {
		find(checkup, HEALTH_OK, "%s, so time is read from the cycle counter", current);
	} else if (strstr(available, PERFVAR_CYCLE_CLOCKSOURCE " ")) {
		find(checkup, HEALTH_LIMITED, "%s, so time is read with clock_gettime", current);
		prescribe(checkup, "echo " PERFVAR_CYCLE_CLOCKSOURCE
				   " | sudo tee " PERFVAR_CLOCKSOURCE_DIR "/current_clocksource");
	} else {
		find(checkup, HEALTH_LIMITED,
		     "%s; the kernel offers no TSC, so time is read with clock_gettime", current);
		prescribe(checkup, "sudo dmesg | grep -i tsc  # says why; often a firmware matter");
	}
}

static bool module_counts(uint32_t type, uint64_t config)
{
	return !perfvar_device_probe(&(struct perfvar_event){ .type = type, .config = config });
}

static void examine_pmu(struct checkup *checkup)
{
	if (!perf_probe_pmu()) {
		find(checkup, HEALTH_OK, "hardware events can be counted");
	} else if (module_counts(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES)) {
		find(checkup, HEALTH_OK, "hardware events can be counted through the module");
	} else if (find_path(PERFVAR_PMU_DIR "/cpu*", NULL, 0) ||
		   find_path(PERFVAR_PMU_DIR "/armv*", NULL, 0)) {
		find(checkup, HEALTH_LIMITED, "present, but perf refuses you");
		prescribe(checkup, "sudo sysctl kernel.perf_event_paranoid=1");
	} else {
		find(checkup, HEALTH_MISSING, "none, so only software events are counted");
		prescribe(checkup,
			  "start the virtual machine with a PMU, as by qemu -cpu host,pmu=on");
	}
}

#ifdef __aarch64__
static void examine_user_reads(struct checkup *checkup)
{
	uint64_t allowed = 0;

	file_read_u64(&allowed, "/proc/sys/kernel/perf_user_access");
	if (allowed) {
		find(checkup, HEALTH_OK, "1; a thread may read its counters with MRS");
	} else {
		find(checkup, HEALTH_LIMITED, "0; each read of a counter is a system call");
		prescribe(checkup, "sudo sysctl kernel.perf_user_access=1");
	}
}
#endif

static void examine_paranoid(struct checkup *checkup)
{
	int level;

	if (machine_perf_paranoid(&level)) {
		find(checkup, HEALTH_MISSING,
		     "the kernel has no perf events, so counts come from /proc");
		prescribe(checkup, "boot a kernel with CONFIG_PERF_EVENTS=y");
	} else if (!perf_probe_access(true)) {
		find(checkup, HEALTH_OK, "%d; you may count user and kernel mode", level);
	} else if (module_counts(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY)) {
		find(checkup, HEALTH_OK, "%d; the module counts for you what perf would refuse",
		     level);
	} else if (!perf_probe_access(false) || level > 2) {
		find(checkup, HEALTH_LIMITED, "%d; %s", level,
		     !perf_probe_access(false) ? "you may count user mode only" :
						 "perf refuses you, so counts come from /proc");
		prescribe(checkup, "sudo sysctl kernel.perf_event_paranoid=1");
	} else {
		find(checkup, HEALTH_LIMITED,
		     "%d, but a sandbox refuses perf, so counts come from /proc", level);
		prescribe(checkup, "start the container with --cap-add PERFMON");
	}
}

static void examine_rapl(struct checkup *checkup)
{
	bool has_pmu = find_path(PERFVAR_PMU_DIR "/power/events/energy-*", NULL, 0);
	struct energy_meter meter;

	energy_init(&meter, NULL);
	energy_open(&meter, NULL);
	if (meter.source) {
		find(checkup, HEALTH_OK, "%zu energy domains, read through %s%s",
		     meter.domains.count, meter.source == &energy_from_module ? "the " : "",
		     meter.source->name);
	} else if (has_pmu && module_is_loaded()) {
		find(checkup, HEALTH_LIMITED, "present, but you lack the module's energy right");
		prescribe_right(checkup, "energy");
	} else if (find_path(ENERGY_POWERCAP_DIR "/intel-rapl*:*", NULL, 0)) {
		find(checkup, HEALTH_LIMITED, "present, but only root may read it");
		prescribe(checkup, "sudo chgrp $(id -g) " ENERGY_POWERCAP_DIR
				   "/intel-rapl:*/energy_uj && sudo chmod g+r " ENERGY_POWERCAP_DIR
				   "/intel-rapl:*/energy_uj");
	} else if (has_pmu) {
		find(checkup, HEALTH_LIMITED, "present, but only root may read it");
		prescribe(checkup, "sudo sysctl kernel.perf_event_paranoid=0");
	} else {
		find(checkup, HEALTH_MISSING, "no energy counters; a virtual machine has none");
		prescribe(checkup, "sudo modprobe -a rapl intel_rapl_msr");
	}
	energy_close(&meter);
}

static void examine_cpufreq(struct checkup *checkup)
{
	char policy[128], driver[32] = "", governor[32] = "", mode[32], status[128];

	if (find_path(MACHINE_CPU_DIR "/cpufreq/policy*", policy, sizeof(policy))) {
		file_read(driver, sizeof(driver), "%s/scaling_driver", policy);
		file_read(governor, sizeof(governor), "%s/scaling_governor", policy);
	}
	if (!*driver) {
		find(checkup, HEALTH_MISSING,
		     "no driver, so firmware or a hypervisor sets the frequency");
		prescribe(checkup, "sudo modprobe acpi-cpufreq");
		return;
	}

	if (!find_path(MACHINE_CPU_DIR "/*_pstate/status", status, sizeof(status)) ||
	    file_read(mode, sizeof(mode), "%s", status) || strcmp(mode, "active") != 0) {
		find(checkup, HEALTH_OK, "driver %s, in passive mode under governor %s", driver,
		     governor);
		return;
	}
	find(checkup, HEALTH_LIMITED, "driver %s, in active mode: it takes limits, but no governor",
	     driver);
	snprintf(checkup->fix, sizeof(checkup->fix), "echo passive | sudo tee %s", status);
}

const struct check doctor_checks[] = {
	{ "module", examine_module },
	{ "Secure Boot", examine_secure_boot },
	{ "clocksource", examine_clocksource },
	{ "PMU", examine_pmu },
	{ "perf_event_paranoid", examine_paranoid },
#ifdef __aarch64__
	{ "perf_user_access", examine_user_reads },
#endif
	{ "RAPL", examine_rapl },
	{ "cpufreq", examine_cpufreq },
};

const size_t doctor_nr_checks = ARRAY_SIZE(doctor_checks);
