// SPDX-License-Identifier: GPL-2.0-or-later
/* Describes each of the module's events as JSON, and derives the line of text from that. */

#include <inttypes.h>

#include "base/json.h"
#include "base/macros.h"
#include "runfile/domain.h"
#include "watch/event_output.h"

/*
 * Adds the mean power between two samples to @line. The domains keep their order for as long as a
 * subscription lasts. A domain's power is unknown if its count had a gap between the samples, as
 * when its package was offline.
 */
static void add_power(json_t *line, const struct module_energy *last,
		      const struct module_energy *now)
{
	json_t *domains = json_object();
	bool total_is_known = true;
	double total_w = 0;

	for (size_t i = 0; i < now->domains.count && i < last->domains.count; i++) {
		const struct perfvar_energy_domain *from = &last->domains.items[i],
						   *to = &now->domains.items[i];
		double watts = 1000.0 * (double)(to->energy_uj - from->energy_uj) /
			       (double)(now->time_ns - last->time_ns);
		char name[DOMAIN_NAME_SIZE];

		if (!domain_name(name, to->kind, to->package))
			continue;
		json_put(domains, name, to->gaps == from->gaps ? json_real(watts) : json_null());
		if (domain_is_in_total(name)) {
			total_w += watts;
			total_is_known &= to->gaps == from->gaps;
		}
	}
	json_put(line, "power_total_w", total_is_known ? json_real(total_w) : json_null());
	json_put(line, "power_w", domains);
}

/* Returns the members that are special to the kind of @event, or null for an unknown kind. */
static json_t *event_to_json(const struct watch *watch, const struct module_event *event)
{
	json_t *line;

	switch (event->command) {
	case PERFVAR_CMD_ENERGY_SAMPLE:
		line = json_pack("{s:s, s:b}", "event", "power", "simulated", watch->simulated);
		add_power(line, &watch->last, &event->energy);
		return line;
	case PERFVAR_CMD_CLOCKSOURCE_CHANGED:
		return json_pack("{s:s, s:o, s:b}", "event", "clocksource", "name",
				 json_text(event->clocksource), "page_is_valid",
				 event->page_is_valid);
	case PERFVAR_CMD_CPU_ONLINE:
	case PERFVAR_CMD_CPU_OFFLINE:
		return json_pack("{s:s, s:i, s:b}", "event", "cpu", "cpu", event->cpu, "online",
				 event->command == PERFVAR_CMD_CPU_ONLINE);
	case PERFVAR_CMD_FREQUENCY_DECIDED:
		return json_pack("{s:s, s:i, s:i, s:o}", "event", "frequency", "cpu", event->cpu,
				 "freq_khz", event->khz, "policy", json_text(event->policy));
	default:
		return NULL;
	}
}

static void print_watts(const char *name, const json_t *watts, FILE *out)
{
	if (json_is_real(watts))
		fprintf(out, "  %s %.1f W", name, json_real_value(watts));
	else
		fprintf(out, "  %s -", name);
}

static void print_text(const struct watch *watch, const struct module_event *event, json_t *line,
		       FILE *out)
{
	json_t *domains = json_object_get(line, "power_w"), *watts;
	const char *name;

	fprintf(out, "%9.3f  ", (double)(int64_t)(event->time_ns - watch->start_ns) / NS_PER_S);
	if (domains) {
		fputs(watch->simulated ? "simulated power" : "power", out);
		print_watts("total", json_object_get(line, "power_total_w"), out);
		json_object_foreach(domains, name, watts)
			print_watts(name, watts, out);
	} else if (event->command == PERFVAR_CMD_CLOCKSOURCE_CHANGED) {
		fprintf(out, "clocksource %s; the timestamp page is %s",
			json_get_text(line, "name", "?"),
			event->page_is_valid ? "valid" : "invalid");
	} else if (event->command == PERFVAR_CMD_FREQUENCY_DECIDED) {
		fprintf(out, "CPU %" PRIu32 " to %" PRIu32 " kHz, by %s", event->cpu, event->khz,
			json_get_text(line, "policy", "?"));
	} else {
		fprintf(out, "CPU %" PRIu32 " %s", event->cpu,
			event->command == PERFVAR_CMD_CPU_ONLINE ? "online" : "offline");
	}

	if (event->lost)
		fprintf(out, "  (after %" PRIu64 " lost %s)", event->lost,
			domains ? "samples" : "changes");
}

void watch_print_event(const struct watch *watch, const struct module_event *event, bool as_json,
		       FILE *out)
{
	json_t *line = event_to_json(watch, event);

	if (!line)
		return;

	if (as_json) {
		json_put(line, "time_ns", json_u64(event->time_ns + watch->namespace_offset_ns));
		json_put(line, "lost", json_u64(event->lost));
		json_dumpf(line, out, JSON_COMPACT | JSON_REAL_PRECISION(6));
	} else {
		print_text(watch, event, line, out);
	}
	fputc('\n', out);
	json_decref(line);
}
