// SPDX-License-Identifier: MIT
/* Measures the library's own work, so that it can be subtracted from the open calls. */

#include "pause.h"
#include "system_clock.h"

void perfvar_pause_begin(struct perfvar_writer *writer, struct perfvar_pause *pause)
{
	if (writer->nr_pauses++)
		return;

	perfvar_writer_take_noise(writer, writer->thread.stack->depth);
	perfvar_details_prefault(&writer->details, writer->thread.stack,
				 writer->thread.stack->depth);
	pause->start_ns = perfvar_system_ns();
	perfvar_details_pause(&writer->details, writer->thread.stack, &pause->totals);
}

uint64_t perfvar_pause_end(struct perfvar_writer *writer, const struct perfvar_pause *pause)
{
	uint64_t length_ns;

	if (--writer->nr_pauses)
		return 0;

	length_ns = perfvar_system_ns() - pause->start_ns;
	perfvar_writer_take_noise(writer, writer->thread.stack->depth);
	perfvar_details_resume(&writer->details, &pause->totals, writer->thread.stack, length_ns);
	return length_ns;
}
