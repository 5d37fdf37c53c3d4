// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses the mode, the interval, the events, the energy backend and the policy's tunables. */

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/cpu_set.h"
#include "base/text.h"
#include "compat/urja/log.h"
#include "compat/urja/settings.h"
#include "platform/cpufreq.h"
#include "platform/installation.h"

#define MAX_INTERVAL_MS (24UL * 60 * 60 * 1000)
#define VARIABLE_SIZE 64
/* A lower frequency was meant as MHz or GHz, and is left for the policy to refuse. */
#define LEAST_KHZ 100000

const char *const urja_mode_names[URJA_NR_MODES] = {
	"stdio", "file", "csv", "naive", "trident", "fsllcm",
};

enum urja_mode urja_find_mode(const char *name)
{
	enum urja_mode mode = 0;

	while (mode < URJA_NR_MODES && strcmp(name, urja_mode_names[mode]) != 0)
		mode++;
	return mode;
}

const char *urja_variable(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

void urja_name_csv(char path[PATH_MAX], const char *command, pid_t pid, const char *kind)
{
	static char started[sizeof("YYYYmmdd_HHMMSS")];
	time_t now = time(NULL);

	/* Both files get the same time in their names. */
	if (!*started)
		strftime(started, sizeof(started), "%Y%m%d_%H%M%S", localtime(&now));
	snprintf(path, PATH_MAX, "urja_%.128s_%s_%d_%s.csv", basename(command), started, pid, kind);
}

static void read_mode(struct urja_settings *settings)
{
	const char *name = urja_variable("URJA_LOGGER") ?: "stdio";

	settings->mode = urja_find_mode(name);
	if (settings->mode != URJA_NR_MODES)
		return;
	urja_error("URJA_LOGGER=%s is taken as stdio; the modes are " URJA_MODE_NAMES, name);
	settings->mode = URJA_STDIO;
}

static void read_interval(struct urja_settings *settings)
{
	const char *text = urja_variable("URJA_INTERVAL_MS");

	if (text && !text_to_u64(text, &settings->interval_ms) && settings->interval_ms &&
	    settings->interval_ms <= MAX_INTERVAL_MS)
		return;

	settings->interval_ms = URJA_DEFAULT_INTERVAL_MS;
	if (text)
		urja_error("URJA_INTERVAL_MS=%s is taken as %d; give a whole number from 1 to %lu",
			   text, URJA_DEFAULT_INTERVAL_MS, MAX_INTERVAL_MS);
}

static void read_events(struct urja_settings *settings)
{
	char *list = strdup(urja_variable("URJA_PAPI_EVENTS") ?: URJA_DEFAULT_EVENTS);
	struct error why;

	for (char *rest = list, *name; (name = strsep(&rest, PERFVAR_EVENT_SEPARATORS));)
		if (*name && events_parse(&settings->events, name, &why))
			urja_error("URJA_PAPI_EVENTS: %s is left out: %s", name, why.text);
	free(list);
}

static void read_backend(struct urja_settings *settings)
{
	const char *backend = urja_variable("URJA_ENERGY_BACKEND") ?: "sysfs";
	const char *script = urja_variable("URJA_RAPL_SCRIPT");

	if (strcmp(backend, "shell") != 0) {
		if (strcmp(backend, "sysfs") != 0)
			urja_error("URJA_ENERGY_BACKEND=%s is taken as sysfs; the other is shell",
				   backend);
		return;
	}
	if (script || !installation_find_part(settings->script, "/proc/self/exe", "rapl_read.sh"))
		snprintf(settings->script, sizeof(settings->script), "%s",
			 script ?: "rapl_read.sh");
}

static bool read_tunable(struct governor_config *config, const char *key)
{
	char variable[VARIABLE_SIZE];
	const char *value, *reason;

	snprintf(variable, sizeof(variable), "URJA_%s_%s", config->policy->name, key);
	for (char *c = variable; *c; c++)
		*c = (char)toupper(*c);

	value = urja_variable(variable);
	reason = value ? governor_configure(config, key, value) : NULL;
	if (reason)
		urja_error("the frequency is left alone: %s=%s: %s", variable, value, reason);
	return !reason;
}

/*
 * Moves the frequencies of a tunable into the CPUs' range. The original URJA leaves that to the
 * kernel, so users' scripts name frequencies that some CPUs lack.
 */
static bool bring_into_range(struct governor_config *config, const struct governor_tunable *tunable,
			     const struct governor_states *offered)
{
	char list[GOVERNOR_VALUE_SIZE] = "", *end = list;
	uint32_t khz, last = 0;
	bool has_moved = false;

	for (size_t i = 0; (khz = governor_frequency_of(&config->settings, tunable, i)); i++) {
		uint32_t nearest = khz < LEAST_KHZ ? khz :
						     governor_clamp(khz, governor_slowest(offered),
								    governor_fastest(offered));

		has_moved |= nearest != khz;
		if (nearest != last)
			end += sprintf(end, "%s%" PRIu32, last ? "," : "", nearest);
		last = nearest;
	}
	return has_moved && !governor_parse(&config->settings, tunable, list);
}

static void fit_frequencies(struct governor_config *config)
{
	struct governor_states offered = { 0 };
	struct cpufreq_groups list = { 0 };
	bool has_moved = false;
	struct cpu_set cpus;

	if (!cpu_set_get_affinity(&cpus, 0) && !cpufreq_list(&list, &cpus) && list.groups.count)
		cpufreq_offered_by_all(&list, &offered);
	free(list.groups.items);

	for (size_t i = 0; offered.count && i < config->policy->nr_tunables; i++)
		has_moved |= bring_into_range(config, &config->policy->tunables[i], &offered);
	if (has_moved)
		urja_inform("frequencies are kept to the CPUs' range, %" PRIu32 " to %" PRIu32
			    " kHz",
			    governor_slowest(&offered), governor_fastest(&offered));
}

static bool read_policy(struct urja_settings *settings)
{
	struct governor_config *config = &settings->governor;
	struct error why;

	governor_default_config(config);
	config->policy = governor_find_policy(urja_mode_names[settings->mode]);
	if (!config->policy)
		return false;

	config->interval_ms = governor_clamp((int64_t)settings->interval_ms, 1,
					     GOVERNOR_MAX_INTERVAL_MS);
	for (size_t i = 0; i < config->policy->nr_tunables; i++)
		if (!read_tunable(config, config->policy->tunables[i].name))
			return false;

	if (policy_check(config, &why)) {
		urja_error("the frequency is left alone: %s", why.text);
		return false;
	}
	fit_frequencies(config);
	return true;
}

void urja_settings_read(struct urja_settings *settings)
{
	read_mode(settings);
	read_interval(settings);
	read_events(settings);
	read_backend(settings);
	settings->has_policy = read_policy(settings);
}
