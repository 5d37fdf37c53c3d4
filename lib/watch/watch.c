// SPDX-License-Identifier: GPL-2.0-or-later
/* Subscribes to the module's events over netlink, and receives them in a loop. */

#include <stdlib.h>

#include "platform/machine.h"
#include "runtime/core/system_clock.h"
#include "watch/event_output.h"
#include "watch/watch.h"

int watch_open(struct watch *watch)
{
	*watch = (struct watch){ .simulated = machine_is_simulated(),
				 .namespace_offset_ns = perfvar_namespace_offset_ns() };
	return module_socket_open(&watch->socket);
}

void watch_close(struct watch *watch)
{
	module_socket_close(watch->socket);
	free(watch->last.domains.items);
}

int watch_request_power(struct watch *watch, uint32_t interval_ms)
{
	return module_socket_subscribe(watch->socket, interval_ms, &watch->last);
}

int watch_start(struct watch *watch)
{
	watch->start_ns = perfvar_system_ns() - watch->namespace_offset_ns;
	return module_socket_listen(watch->socket);
}

/* The two samples are swapped, so that the next event reuses the memory of the older one. */
static void keep_sample(struct watch *watch, struct module_event *event)
{
	struct module_energy older = watch->last;

	watch->last = event->energy;
	event->energy = older;
}

int watch_print_events(struct watch *watch, uint64_t count, bool as_json, FILE *out)
{
	struct module_event event = { 0 };
	int err = 0;

	for (uint64_t seen = 0; seen < count && !fflush(out); seen++) {
		err = module_socket_receive(watch->socket, &event);
		if (err)
			break;
		watch_print_event(watch, &event, as_json, out);
		if (event.command == PERFVAR_CMD_ENERGY_SAMPLE)
			keep_sample(watch, &event);
	}
	free(event.energy.domains.items);
	return err;
}
