// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar watch */

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "cli.h"
#include "platform/machine.h"
#include "platform/netlink.h"
#include "runfile/domain.h"
#include "runtime/core/system_clock.h"

#define DEFAULT_INTERVAL_MS 1000
#define OPTION_JSON 256

struct watcher {
	struct module_socket *socket;
	struct module_energy last;
	uint64_t interval_ms;
	uint64_t count;
	uint64_t namespace_offset_ns;
	uint64_t start_ns;
	bool as_json;
	bool simulated;
};

static const char help[] =
	"usage: perfvar watch [OPTION]...\n\n"
	"Shows what perfvar.ko announces, a line each: changes of clocksource, CPUs that\n"
	"come and go, a policy's changes of frequency, and, with the energy right, power.\n\n"
	"  -i, --interval MS  time between power samples (default: 1000)\n"
	"  -n, --count N      stop after N events\n"
	"      --json         print an object on each line\n\n"
	"Example: perfvar watch -i 200 -n 10\n";

/* Domains keep their order for as long as we hold them. A gap makes the power unknown. */
static void describe_power(json_t *line, const struct module_energy *last,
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

/* Returns null for an event of a later module. */
static json_t *describe(const struct watcher *watcher, const struct module_event *event)
{
	json_t *line;

	switch (event->command) {
	case PERFVAR_CMD_ENERGY_SAMPLE:
		line = json_pack("{s:s, s:b}", "event", "power", "simulated", watcher->simulated);
		describe_power(line, &watcher->last, &event->energy);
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

static void print_watts(const char *name, const json_t *watts)
{
	if (json_is_real(watts))
		printf("  %s %.1f W", name, json_real_value(watts));
	else
		printf("  %s -", name);
}

static void print_text(const struct watcher *watcher, const struct module_event *event,
		       json_t *line)
{
	json_t *domains = json_object_get(line, "power_w"), *watts;
	const char *name;

	printf("%9.3f  ", (double)(int64_t)(event->time_ns - watcher->start_ns) / NS_PER_S);
	if (domains) {
		fputs(watcher->simulated ? "simulated power" : "power", stdout);
		print_watts("total", json_object_get(line, "power_total_w"));
		json_object_foreach(domains, name, watts)
			print_watts(name, watts);
	} else if (event->command == PERFVAR_CMD_CLOCKSOURCE_CHANGED) {
		printf("clocksource %s; the timestamp page is %s", json_get_text(line, "name", "?"),
		       event->page_is_valid ? "valid" : "invalid");
	} else if (event->command == PERFVAR_CMD_FREQUENCY_DECIDED) {
		printf("CPU %" PRIu32 " to %" PRIu32 " kHz, by %s", event->cpu, event->khz,
		       json_get_text(line, "policy", "?"));
	} else {
		printf("CPU %" PRIu32 " %s", event->cpu,
		       event->command == PERFVAR_CMD_CPU_ONLINE ? "online" : "offline");
	}

	if (event->lost)
		printf("  (after %" PRIu64 " lost %s)", event->lost,
		       domains ? "samples" : "changes");
}

static void print_event(const struct watcher *watcher, const struct module_event *event)
{
	json_t *line = describe(watcher, event);

	if (!line)
		return;

	if (watcher->as_json) {
		json_put(line, "time_ns", json_u64(event->time_ns + watcher->namespace_offset_ns));
		json_put(line, "lost", json_u64(event->lost));
		json_dumpf(line, stdout, JSON_COMPACT | JSON_REAL_PRECISION(6));
	} else {
		print_text(watcher, event, line);
	}
	putchar('\n');
	json_decref(line);
}

static int follow(struct watcher *watcher)
{
	struct module_event event = { 0 };
	int err = 0;

	for (uint64_t seen = 0; !err && seen < watcher->count && !fflush(stdout); seen++) {
		err = module_socket_receive(watcher->socket, &event);
		if (!err)
			print_event(watcher, &event);

		if (!err && event.command == PERFVAR_CMD_ENERGY_SAMPLE) {
			struct module_energy spare = watcher->last;

			watcher->last = event.energy;
			event.energy = spare;
		}
	}
	free(event.energy.domains.items);
	return err;
}

static int watch(struct watcher *watcher)
{
	int err = module_socket_subscribe(watcher->socket, watcher->interval_ms, &watcher->last);

	if (err == -EDQUOT)
		cli_message("no power: you already have %d subscriptions",
			    PERFVAR_MAX_SUBSCRIPTIONS);
	else if (err)
		cli_message("no power: %s; see perfvar doctor", module_strerror(err));

	watcher->simulated = machine_is_simulated();
	watcher->namespace_offset_ns = perfvar_namespace_offset_ns();
	watcher->start_ns = perfvar_system_ns() - watcher->namespace_offset_ns;
	err = module_socket_listen(watcher->socket);
	if (err)
		return err;

	cli_message("watching; Ctrl-C stops");
	return follow(watcher);
}

int watch_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "interval", required_argument, NULL, 'i' },
		{ "count", required_argument, NULL, 'n' },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct watcher watcher = { .interval_ms = DEFAULT_INTERVAL_MS, .count = UINT64_MAX };
	int option, err;

	while ((option = cli_next_option_old(argc, argv, ":i:n:h", options)) != -1) {
		if (option == 'h') {
			fputs(help, stdout);
			return EXIT_SUCCESS;
		}
		if (option == 'i')
			watcher.interval_ms = cli_number("-i", PERFVAR_MIN_PERIOD_MS,
							 PERFVAR_MAX_PERIOD_MS);
		if (option == 'n')
			watcher.count = cli_number("-n", 1, INT64_MAX);
		watcher.as_json |= option == OPTION_JSON;
	}
	if (optind < argc)
		cli_wrong_usage("unexpected argument '%s'", argv[optind]);

	err = module_socket_open(&watcher.socket);
	if (!err) {
		err = watch(&watcher);
		module_socket_close(watcher.socket);
	}
	free(watcher.last.domains.items);
	if (err)
		cli_message("%s; see perfvar doctor",
			    err == -ENOENT ? "perfvar.ko is not loaded" : module_strerror(err));
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
