// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the keys of the first format version in the order in which they are stored. */

#include <string.h>

#include "base/json.h"
#include "runfile/run_folder.h"
#include "runfile/write/manifest_order.h"

/* Moves the @keys, which are separated by spaces, to the front of @object, which may be null. */
static void put_first(json_t *object, const char *keys)
{
	json_t *members = json_copy(object);
	char *rest = strdupa(keys), *key;

	if (!members)
		return;

	json_object_clear(object);
	while ((key = strsep(&rest, " ")))
		json_put(object, key, json_incref(json_object_get(members, key)));
	json_object_update_missing(object, members);
	json_decref(members);
}

void manifest_order_keys(json_t *manifest)
{
	json_t *end = json_object_get(manifest, "end");

	put_first(manifest, "format format_version perfvar_version command job rank host kernel "
			    "simulated cpu clock settings sources events domains metrics rows "
			    "governor passed_over missing start_ns end");
	put_first(json_object_get(manifest, "sources"), "clock counters energy noise");
	if (!json_is_object(end))
		return;

	put_first(end, "end_ns realtime_offset_ns exit_status signal lost_calls regions_checksum "
		       "usage can recorder_cpu_ns timers rows last_sample_ns");
	put_first(json_object_get(end, "usage"), "user_ns system_ns minor_faults library_faults");
	put_first(json_object_get(end, "rows"),
		  RUN_COUNTERS " " RUN_ENERGY " " RUN_REGIONS " " RUN_INTERRUPTS " " RUN_DECISIONS
			       " " RUN_METRICS);
}
