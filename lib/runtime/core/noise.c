// SPDX-License-Identifier: MIT
/* Hides whether a thread's noise comes from the module's page or from perf's records. */

#include <string.h>

#include "device.h"
#include "noise.h"

static const uint32_t no_noise;

int perfvar_noise_open(struct perfvar_noise *noise, enum perfvar_noise_source source)
{
	struct perfvar_watch_request watch = { sizeof(watch), PERFVAR_WATCH_NOISE };
	int err = 0;

	*noise = (struct perfvar_noise){ .sequence = &no_noise };
	if (source == PERFVAR_NOISE_FROM_MODULE)
		err = perfvar_device_open_and_map(PERFVAR_MMAP_THREAD_PAGE,
						  PERFVAR_IOC_WATCH_THREAD, &watch,
						  (const void **)&noise->page);
	else if (source == PERFVAR_NOISE_FROM_PERF)
		err = perfvar_switch_records_open(&noise->records);

	if (noise->page)
		noise->sequence = &noise->page->sequence;
	else if (noise->records.page)
		/* Use the low half of perf's head, which comes first on little-endian machines. */
		noise->sequence = (const uint32_t *)&noise->records.page->data_head;
	return err;
}

void perfvar_noise_close(struct perfvar_noise *noise)
{
	perfvar_device_unmap(noise->page);
	perfvar_switch_records_close(&noise->records);
	*noise = (struct perfvar_noise){ .sequence = &no_noise };
}

uint32_t perfvar_noise_update(struct perfvar_noise *noise)
{
	uint32_t sequence;

	if (noise->records.page)
		return (uint32_t)perfvar_switch_records_take(&noise->records, noise->totals);
	if (!noise->page)
		return no_noise;

	do {
		sequence = PERFVAR_ACQUIRE(*noise->sequence);
		memcpy(noise->totals, noise->page->noise, sizeof(noise->totals));
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
	} while (PERFVAR_LOAD(*noise->sequence) != sequence);
	return sequence;
}
