// SPDX-License-Identifier: GPL-2.0-or-later
/* Updates the measures as jobs start and end, so that reading them needs no pass over all jobs. */

#include <math.h>
#include <sys/param.h>

#include "sim/engine/fragmentation.h"
#include "sim/model/bitmap.h"

/* The unit of the fixed-point terms. LAYOUT_MAX_SOCKETS times this still fits into 63 bits. */
#define ONE 0x1p38

const char *const measure_names[NR_MEASURES] = { "frag",      "dist",	"reuse",
						 "backscale", "spread", "stranded" };

/* A rack's sockets have the bits from @first to before @end. */
struct rack {
	uint32_t first, end, free;
	/* The frag of the rack's free sockets, or a negative number if it is out of date. */
	double frag;
};

struct drawer {
	uint32_t size, busy;
	/* The latest job that took a socket here, so that a job counts each drawer once. */
	uint64_t last_job;
};

struct fragmentation {
	const struct cluster *cluster;
	const struct layout *layout;
	/*
	 * Each socket's position in the two bitmaps. Two sockets have neighbouring bits only if
	 * they share a rack and have consecutive numbers, so a run of set bits is a run of sockets.
	 */
	uint32_t *bit_of;
	uint64_t *is_free, *is_in_job;
	struct rack *racks;
	struct drawer *drawers;
	uint32_t largest_drawer, free, stranded, nr_running;
	uint64_t nr_jobs;
	int64_t sums[MEASURE_STRANDED];
};

/* Leaves an unused bit before each run of sockets, so there are at most two bits for a socket. */
static void assign_bits(struct fragmentation *fragmentation)
{
	const struct layout *layout = fragmentation->layout;
	const struct socket *sockets = layout->sockets.items;
	uint32_t next = 0;

	for (size_t i = 0; i < layout->sockets.count; i++) {
		struct rack *rack = &fragmentation->racks[sockets[i].group[LAYOUT_RACK]];
		bool follows = i && sockets[i - 1].number + 1 == sockets[i].number &&
			       sockets[i - 1].group[LAYOUT_RACK] == sockets[i].group[LAYOUT_RACK];

		rack->end += !follows;
		fragmentation->bit_of[i] = rack->end++;
	}
	for (struct rack *rack = fragmentation->racks;
	     rack < fragmentation->racks + layout->nr_groups[LAYOUT_RACK]; rack++) {
		*rack = (struct rack){ .first = next, .end = next + rack->end, .frag = -1 };
		next = rack->end;
	}
	for (size_t i = 0; i < layout->sockets.count; i++)
		fragmentation->bit_of[i] +=
			fragmentation->racks[sockets[i].group[LAYOUT_RACK]].first;
}

static struct rack *rack_of(const struct fragmentation *fragmentation, uint32_t socket)
{
	return &fragmentation
			->racks[fragmentation->layout->sockets.items[socket].group[LAYOUT_RACK]];
}

static struct drawer *drawer_of(const struct fragmentation *fragmentation, uint32_t socket)
{
	return &fragmentation->drawers[fragmentation->layout->sockets.items[socket]
					       .group[LAYOUT_DRAWER]];
}

/* A free socket is stranded if its drawer also has a busy one. */
static uint32_t stranded_in(const struct drawer *drawer)
{
	return drawer->busy ? drawer->size - drawer->busy : 0;
}

static void mark(struct fragmentation *fragmentation, uint32_t socket, bool is_free)
{
	struct drawer *drawer = drawer_of(fragmentation, socket);
	struct rack *rack = rack_of(fragmentation, socket);
	int change = is_free ? 1 : -1;

	bitmap_put(fragmentation->is_free, fragmentation->bit_of[socket], is_free);
	fragmentation->free += change;
	rack->free += change;
	rack->frag = -1;
	fragmentation->stranded -= stranded_in(drawer);
	drawer->busy -= change;
	fragmentation->stranded += stranded_in(drawer);
}

static void add_family(struct fragmentation *fragmentation, const struct family *family)
{
	for (uint32_t socket = family->first; socket < family->first + family->count; socket++) {
		struct drawer *drawer = drawer_of(fragmentation, socket);

		drawer->size++;
		drawer->busy++;
		mark(fragmentation, socket, true);
		fragmentation->largest_drawer = MAX(fragmentation->largest_drawer, drawer->size);
	}
}

struct fragmentation *fragmentation_new(const struct cluster *cluster)
{
	const struct layout *layout = &cluster->layout;
	struct fragmentation *fragmentation = malloc(sizeof(*fragmentation));

	if (!fragmentation)
		return NULL;
	*fragmentation = (struct fragmentation){
		.cluster = cluster,
		.layout = layout,
		.bit_of = calloc(layout->sockets.count, sizeof(uint32_t)),
		.is_free = bitmap_new(2 * layout->sockets.count),
		.is_in_job = bitmap_new(2 * layout->sockets.count),
		.racks = calloc(layout->nr_groups[LAYOUT_RACK], sizeof(struct rack)),
		.drawers = calloc(layout->nr_groups[LAYOUT_DRAWER], sizeof(struct drawer)),
	};
	if (!fragmentation->bit_of || !fragmentation->is_free || !fragmentation->is_in_job ||
	    !fragmentation->racks || !fragmentation->drawers) {
		fragmentation_free(fragmentation);
		return NULL;
	}

	assign_bits(fragmentation);
	for (size_t i = 0; i < cluster->nr_families; i++)
		add_family(fragmentation, &cluster->families[i]);
	fragmentation->stranded = 0;
	return fragmentation;
}

void fragmentation_free(struct fragmentation *fragmentation)
{
	if (!fragmentation)
		return;
	free(fragmentation->bit_of);
	free(fragmentation->is_free);
	free(fragmentation->is_in_job);
	free(fragmentation->racks);
	free(fragmentation->drawers);
	free(fragmentation);
}

/*
 * Returns the share of the set bits from @from to before @end that are outside their longest run.
 * At least one bit must be set there.
 */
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

/* Returns the mean of frag_of() over the racks in which the job has sockets. */
static double frag_of_job(struct fragmentation *fragmentation, const uint32_t *sockets,
			  uint32_t count)
{
	uint32_t from = UINT32_MAX, end = 0, nr_racks = 0, first_socket = 0;
	double sum = 0;

	for (uint32_t i = 0; i < count; i++) {
		uint32_t bit = fragmentation->bit_of[sockets[i]];

		bitmap_put(fragmentation->is_in_job, bit, true);
		first_socket = bit < from ? sockets[i] : first_socket;
		from = MIN(from, bit);
		end = MAX(end, bit + 1);
	}
	for (const struct rack *rack = rack_of(fragmentation, first_socket); from < end;
	     nr_racks++) {
		while (rack->end <= from)
			rack++;
		sum += frag_of(fragmentation->is_in_job, from, MIN(rack->end, end));
		from = bitmap_find(fragmentation->is_in_job, rack->end, end, true);
	}
	for (uint32_t i = 0; i < count; i++)
		bitmap_put(fragmentation->is_in_job, fragmentation->bit_of[sockets[i]], false);
	return nr_racks ? sum / nr_racks : 0;
}

/*
 * Returns the distance from socket 0 to socket @last. If the layout lacks either number, both are
 * taken as indexes.
 */
static int distance_from_first(const struct layout *layout, uint32_t last)
{
	uint32_t numbered = layout->sockets.items->number ? LAYOUT_NONE : layout_find(layout, last);

	return (int)layout_distance(layout, 0, numbered == LAYOUT_NONE ? last : numbered);
}

struct job_fragmentation fragmentation_add_job(struct fragmentation *fragmentation,
					       const uint32_t *sockets, uint32_t count,
					       bool is_reused, bool is_shrunk)
{
	uint32_t lowest = sockets[0], highest = sockets[0], nr_drawers = 0;
	uint32_t fewest = howmany(count, fragmentation->largest_drawer);
	struct job_fragmentation contribution = { .count = count };

	fragmentation->nr_jobs++;
	for (uint32_t i = 0; i < count; i++) {
		struct drawer *drawer = drawer_of(fragmentation, sockets[i]);

		mark(fragmentation, sockets[i], false);
		lowest = MIN(lowest, sockets[i]);
		highest = MAX(highest, sockets[i]);
		nr_drawers += drawer->last_job != fragmentation->nr_jobs;
		drawer->last_job = fragmentation->nr_jobs;
	}

	contribution.spread = 1 - (double)fewest / MAX(nr_drawers, 1);
	contribution.terms[MEASURE_SPREAD] = llround(ONE * count * contribution.spread);
	contribution.terms[MEASURE_FRAG] =
		llround(ONE * count * frag_of_job(fragmentation, sockets, count));
	contribution.terms[MEASURE_DIST] = (int)layout_distance(fragmentation->layout, lowest,
								highest) -
					   distance_from_first(fragmentation->layout, count - 1);
	contribution.terms[MEASURE_REUSE] = is_reused ? count : 0;
	contribution.terms[MEASURE_BACKSCALE] = is_shrunk ? count : 0;
	for (size_t i = 0; i < ARRAY_SIZE(fragmentation->sums); i++)
		fragmentation->sums[i] += contribution.terms[i];
	fragmentation->nr_running++;
	return contribution;
}

void fragmentation_remove_job(struct fragmentation *fragmentation, const uint32_t *sockets,
			      const struct job_fragmentation *contribution)
{
	for (uint32_t i = 0; i < contribution->count; i++)
		mark(fragmentation, sockets[i], true);
	for (size_t i = 0; i < ARRAY_SIZE(fragmentation->sums); i++)
		fragmentation->sums[i] -= contribution->terms[i];
	fragmentation->nr_running--;
}

static double frag_of_free(struct fragmentation *fragmentation)
{
	uint32_t nr_racks = 0;
	double sum = 0;

	for (struct rack *rack = fragmentation->racks;
	     rack < fragmentation->racks + fragmentation->layout->nr_groups[LAYOUT_RACK]; rack++) {
		if (!rack->free)
			continue;
		if (rack->frag < 0)
			rack->frag = frag_of(fragmentation->is_free, rack->first, rack->end);
		sum += rack->frag;
		nr_racks++;
	}
	return nr_racks ? sum / nr_racks : 0;
}

static double share(double part, double whole)
{
	return whole ? part / whole : 0;
}

void fragmentation_read(struct fragmentation *fragmentation, double values[NR_MEASURES])
{
	uint32_t all = fragmentation->layout->sockets.count;
	const int64_t *sums = fragmentation->sums;

	values[MEASURE_FRAG] = (frag_of_free(fragmentation) * fragmentation->free +
				(double)sums[MEASURE_FRAG] / ONE) /
			       all;
	values[MEASURE_DIST] = share(share((double)sums[MEASURE_DIST], fragmentation->nr_running),
				     distance_from_first(fragmentation->layout, all - 1));
	values[MEASURE_REUSE] = (double)sums[MEASURE_REUSE] / all;
	values[MEASURE_BACKSCALE] = (double)sums[MEASURE_BACKSCALE] / all;
	values[MEASURE_SPREAD] = share((double)sums[MEASURE_SPREAD] / ONE,
				       fragmentation->cluster->nr_sockets - fragmentation->free);
	values[MEASURE_STRANDED] = share(fragmentation->stranded, fragmentation->free);
	for (size_t i = NR_SCORSA_MEASURES; !fragmentation->cluster->layout_path && i < NR_MEASURES;
	     i++)
		values[i] = NAN;
}
