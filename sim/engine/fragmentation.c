// SPDX-License-Identifier: GPL-2.0-or-later

#include <math.h>
#include <sys/param.h>

#include "sim/engine/fragmentation.h"
#include "sim/model/bitmap.h"

/* A share times LAYOUT_MAX_SOCKETS still fits. */
#define ONE 0x1p38

const char *const measure_names[NR_MEASURES] = { "frag",      "dist",	"reuse",
						 "backscale", "spread", "stranded" };

/* Its sockets have the places from @first to @end. */
struct rack {
	uint32_t first, end, free;
	/* Negative if it has to be found again. */
	double frag;
};

struct drawer {
	uint32_t size, busy;
	uint64_t last_job;
};

struct measures {
	const struct cluster *cluster;
	const struct layout *layout;
	/* Sockets have neighbouring places if they share a rack and have neighbouring numbers. */
	uint32_t *place_of;
	uint64_t *is_free, *is_in_job;
	struct rack *racks;
	struct drawer *drawers;
	uint32_t largest_drawer, free, stranded, nr_running;
	uint64_t nr_jobs;
	int64_t sums[MEASURE_STRANDED];
};

static void assign_places(struct measures *measures)
{
	const struct layout *layout = measures->layout;
	const struct socket *sockets = layout->sockets.items;
	uint32_t next = 0;

	for (size_t i = 0; i < layout->sockets.count; i++) {
		struct rack *rack = &measures->racks[sockets[i].group[LAYOUT_RACK]];
		bool follows = i && sockets[i - 1].number + 1 == sockets[i].number &&
			       sockets[i - 1].group[LAYOUT_RACK] == sockets[i].group[LAYOUT_RACK];

		rack->end += !follows;
		measures->place_of[i] = rack->end++;
	}
	for (struct rack *rack = measures->racks;
	     rack < measures->racks + layout->nr_groups[LAYOUT_RACK]; rack++) {
		*rack = (struct rack){ .first = next, .end = next + rack->end, .frag = -1 };
		next = rack->end;
	}
	for (size_t i = 0; i < layout->sockets.count; i++)
		measures->place_of[i] += measures->racks[sockets[i].group[LAYOUT_RACK]].first;
}

static struct rack *rack_of(const struct measures *measures, uint32_t socket)
{
	return &measures->racks[measures->layout->sockets.items[socket].group[LAYOUT_RACK]];
}

static struct drawer *drawer_of(const struct measures *measures, uint32_t socket)
{
	return &measures->drawers[measures->layout->sockets.items[socket].group[LAYOUT_DRAWER]];
}

static uint32_t stranded_in(const struct drawer *drawer)
{
	return drawer->busy ? drawer->size - drawer->busy : 0;
}

static void mark(struct measures *measures, uint32_t socket, bool is_free)
{
	struct drawer *drawer = drawer_of(measures, socket);
	struct rack *rack = rack_of(measures, socket);
	int change = is_free ? 1 : -1;

	bitmap_put(measures->is_free, measures->place_of[socket], is_free);
	measures->free += change;
	rack->free += change;
	rack->frag = -1;
	measures->stranded -= stranded_in(drawer);
	drawer->busy -= change;
	measures->stranded += stranded_in(drawer);
}

static void add_family(struct measures *measures, const struct family *family)
{
	for (uint32_t socket = family->first; socket < family->first + family->count; socket++) {
		struct drawer *drawer = drawer_of(measures, socket);

		drawer->size++;
		drawer->busy++;
		mark(measures, socket, true);
		measures->largest_drawer = MAX(measures->largest_drawer, drawer->size);
	}
}

struct measures *measures_new(const struct cluster *cluster)
{
	const struct layout *layout = &cluster->layout;
	struct measures *measures = malloc(sizeof(*measures));

	if (!measures)
		return NULL;
	*measures = (struct measures){
		.cluster = cluster,
		.layout = layout,
		.place_of = calloc(layout->sockets.count, sizeof(uint32_t)),
		.is_free = bitmap_new(2 * layout->sockets.count),
		.is_in_job = bitmap_new(2 * layout->sockets.count),
		.racks = calloc(layout->nr_groups[LAYOUT_RACK], sizeof(struct rack)),
		.drawers = calloc(layout->nr_groups[LAYOUT_DRAWER], sizeof(struct drawer)),
	};
	if (!measures->place_of || !measures->is_free || !measures->is_in_job || !measures->racks ||
	    !measures->drawers) {
		measures_free(measures);
		return NULL;
	}

	assign_places(measures);
	for (size_t i = 0; i < cluster->nr_families; i++)
		add_family(measures, &cluster->families[i]);
	measures->stranded = 0;
	return measures;
}

void measures_free(struct measures *measures)
{
	if (!measures)
		return;
	free(measures->place_of);
	free(measures->is_free);
	free(measures->is_in_job);
	free(measures->racks);
	free(measures->drawers);
	free(measures);
}

/* One less the longest run's share of a set that has members between the places. */
static double frag_of(const uint64_t *set, uint32_t from, uint32_t end)
{
	uint32_t longest = 0, count = 0;

	while ((from = bitmap_find(set, from, end, true)) < end) {
		uint32_t length = bitmap_find(set, from, end, false) - from;

		longest = MAX(longest, length);
		count += length;
		from += length;
	}
	return 1 - (double)longest / count;
}

static double frag_of_job(struct measures *measures, const uint32_t *sockets, uint32_t count)
{
	uint32_t from = UINT32_MAX, end = 0, nr_racks = 0, first_socket = 0;
	double sum = 0;

	for (uint32_t i = 0; i < count; i++) {
		uint32_t place = measures->place_of[sockets[i]];

		bitmap_put(measures->is_in_job, place, true);
		first_socket = place < from ? sockets[i] : first_socket;
		from = MIN(from, place);
		end = MAX(end, place + 1);
	}
	for (const struct rack *rack = rack_of(measures, first_socket); from < end; nr_racks++) {
		while (rack->end <= from)
			rack++;
		sum += frag_of(measures->is_in_job, from, MIN(rack->end, end));
		from = bitmap_find(measures->is_in_job, rack->end, end, true);
	}
	for (uint32_t i = 0; i < count; i++)
		bitmap_put(measures->is_in_job, measures->place_of[sockets[i]], false);
	return nr_racks ? sum / nr_racks : 0;
}

/* From socket 0 to socket @last. Where there are none so numbered, they are counted instead. */
static int distance_from_first(const struct layout *layout, uint32_t last)
{
	uint32_t numbered = layout->sockets.items->number ? LAYOUT_NONE : layout_find(layout, last);

	return (int)layout_distance(layout, 0, numbered == LAYOUT_NONE ? last : numbered);
}

struct footprint measures_take(struct measures *measures, const uint32_t *sockets, uint32_t count,
			       bool is_reused, bool is_shrunk)
{
	uint32_t lowest = sockets[0], highest = sockets[0], nr_drawers = 0;
	uint32_t fewest = howmany(count, measures->largest_drawer);
	struct footprint footprint = { .count = count };

	measures->nr_jobs++;
	for (uint32_t i = 0; i < count; i++) {
		struct drawer *drawer = drawer_of(measures, sockets[i]);

		mark(measures, sockets[i], false);
		lowest = MIN(lowest, sockets[i]);
		highest = MAX(highest, sockets[i]);
		nr_drawers += drawer->last_job != measures->nr_jobs;
		drawer->last_job = measures->nr_jobs;
	}

	footprint.spread = 1 - (double)fewest / MAX(nr_drawers, 1);
	footprint.terms[MEASURE_SPREAD] = llround(ONE * count * footprint.spread);
	footprint.terms[MEASURE_FRAG] =
		llround(ONE * count * frag_of_job(measures, sockets, count));
	footprint.terms[MEASURE_DIST] = (int)layout_distance(measures->layout, lowest, highest) -
					distance_from_first(measures->layout, count - 1);
	footprint.terms[MEASURE_REUSE] = is_reused ? count : 0;
	footprint.terms[MEASURE_BACKSCALE] = is_shrunk ? count : 0;
	for (size_t i = 0; i < ARRAY_SIZE(measures->sums); i++)
		measures->sums[i] += footprint.terms[i];
	measures->nr_running++;
	return footprint;
}

void measures_give(struct measures *measures, const uint32_t *sockets,
		   const struct footprint *footprint)
{
	for (uint32_t i = 0; i < footprint->count; i++)
		mark(measures, sockets[i], true);
	for (size_t i = 0; i < ARRAY_SIZE(measures->sums); i++)
		measures->sums[i] -= footprint->terms[i];
	measures->nr_running--;
}

static double frag_of_free(struct measures *measures)
{
	uint32_t nr_racks = 0;
	double sum = 0;

	for (struct rack *rack = measures->racks;
	     rack < measures->racks + measures->layout->nr_groups[LAYOUT_RACK]; rack++) {
		if (!rack->free)
			continue;
		if (rack->frag < 0)
			rack->frag = frag_of(measures->is_free, rack->first, rack->end);
		sum += rack->frag;
		nr_racks++;
	}
	return nr_racks ? sum / nr_racks : 0;
}

static double share(double part, double whole)
{
	return whole ? part / whole : 0;
}

void measures_read(struct measures *measures, double values[NR_MEASURES])
{
	uint32_t all = measures->layout->sockets.count;
	const int64_t *sums = measures->sums;

	values[MEASURE_FRAG] =
		(frag_of_free(measures) * measures->free + (double)sums[MEASURE_FRAG] / ONE) / all;
	values[MEASURE_DIST] = share(share((double)sums[MEASURE_DIST], measures->nr_running),
				     distance_from_first(measures->layout, all - 1));
	values[MEASURE_REUSE] = (double)sums[MEASURE_REUSE] / all;
	values[MEASURE_BACKSCALE] = (double)sums[MEASURE_BACKSCALE] / all;
	values[MEASURE_SPREAD] = share((double)sums[MEASURE_SPREAD] / ONE,
				       measures->cluster->nr_sockets - measures->free);
	values[MEASURE_STRANDED] = share(measures->stranded, measures->free);
	for (size_t i = NR_SCORSA_MEASURES; !measures->cluster->layout_path && i < NR_MEASURES; i++)
		values[i] = NAN;
}
