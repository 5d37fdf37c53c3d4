// SPDX-License-Identifier: GPL-2.0-or-later
/* Lays out the distances as a square table, with the numbers of the sockets as its headings. */

#include "base/text.h"
#include "sim/formats/distance_table.h"

/* The table of this many sockets takes 20 GB. */
#define MAX_SOCKETS 65536

static void write_item(FILE *out, uint32_t value)
{
	char text[24], *end = text_put_u64(text, value);

	*end++ = ' ';
	fwrite_unlocked(text, 1, end - text, out);
}

int layout_write_distances(const struct layout *layout, const char *name, FILE *out,
			   struct error *error)
{
	if (layout->sockets.count > MAX_SOCKETS)
		return error_set(error, -E2BIG, "%s has %zu sockets; the limit for a table is %d",
				 name, layout->sockets.count, MAX_SOCKETS);

	fputc('-', out);
	array_for_each(socket, &layout->sockets)
		fprintf(out, " %u", socket->number);
	fputc('\n', out);

	for (uint32_t a = 0; a < layout->sockets.count && !ferror(out); a++) {
		write_item(out, layout->sockets.items[a].number);
		for (uint32_t b = 0; b < layout->sockets.count; b++)
			write_item(out, layout_distance(layout, a, b));
		fputc('\n', out);
	}
	return 0;
}
