// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writes an OTF2 archive, with a location for each lane and for each series of readings. A call's
 * values are attributes of its Leave event. The events come first, and then the definitions.
 */

#include <errno.h>
#include <otf2/otf2.h>
#include <stdlib.h>
#include <sys/param.h>

#include "report/export/formats.h"
#include "report/export/lanes.h"
#include "report/levels.h"

#define CHUNK_SIZE (1 << 20)
/* Each open location has a chunk in memory, so this is the smallest size that OTF2 allows. */
#define EVENT_CHUNK_SIZE OTF2_CHUNK_SIZE_MIN

struct location {
	OTF2_StringRef name;
	OTF2_LocationGroupRef group;
	OTF2_MetricRef metric;
	uint64_t nr_events, last_ns;
	OTF2_EvtWriter *events;
};

struct metric {
	OTF2_StringRef name, unit;
	OTF2_MetricMode mode;
};

struct otf2 {
	struct accumulator readings;
	struct lane_writer lanes;
	struct run *run;
	struct columns columns;
	OTF2_Archive *archive;
	OTF2_AttributeList *attributes;

	DECLARE_ARRAY(char *, strings);
	DECLARE_ARRAY(struct location, locations);
	DECLARE_ARRAY(struct metric, metrics);
	/*
	 * The indices in those three lists by name. Only the present rank's series are in the
	 * second.
	 */
	struct map string_indices, series_indices, metric_indices;
	uint64_t last_ns;

	/*
	 * The rank and the lane that are being written, and the calls that are open in that lane.
	 */
	const struct run_rank *rank;
	struct location *lane;
	DECLARE_ARRAY(struct span, open);

	int err;
	struct error *error;
};

static void lack_memory(struct otf2 *trace)
{
	trace->err = trace->err ?: error_no_memory(trace->error);
}

static OTF2_ErrorCode note_failure(void *data, const char *file, uint64_t line,
				   const char *function, OTF2_ErrorCode code, const char *format,
				   va_list arguments)
{
	struct otf2 *trace = data;

	if (code > OTF2_SUCCESS && !trace->err)
		trace->err = error_set(trace->error, -EIO, "cannot write the OTF2 files: %s",
				       OTF2_Error_GetDescription(code));
	return code;
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
				   void *caller, bool is_final)
{
	return OTF2_FLUSH;
}

/*
 * OTF2 would keep 128 MiB of each file in memory. Refusing a second chunk makes it write the first
 * one out, free it and ask again.
 */
static void *allocate_chunk(void *data, OTF2_FileType type, OTF2_LocationRef location, void **chunk,
			    uint64_t size)
{
	if (*chunk)
		return NULL;
	*chunk = malloc(size);
	return *chunk;
}

static void free_chunk(void *data, OTF2_FileType type, OTF2_LocationRef location, void **chunk,
		       bool is_final)
{
	free(*chunk);
	*chunk = NULL;
}

static OTF2_StringRef string(struct otf2 *trace, const char *text)
{
	ssize_t index = map_get(&trace->string_indices, text);
	char **added;

	if (index != MAP_ABSENT)
		return index;
	added = array_push(&trace->strings);
	if (added)
		*added = strdup(text);
	if (!added || !*added || map_put(&trace->string_indices, text, trace->strings.count - 1))
		lack_memory(trace);
	return trace->strings.count - 1;
}

static struct location *add_location(struct otf2 *trace, const char *name, OTF2_MetricRef metric)
{
	struct location *location = array_push(&trace->locations);

	if (location)
		*location = (struct location){
			.name = string(trace, name),
			.group = run_rank_index(trace->run, trace->rank),
			.metric = metric,
			.events = OTF2_Archive_GetEvtWriter(trace->archive,
							    trace->locations.count - 1),
		};
	if (location && location->events)
		return location;
	lack_memory(trace);
	return NULL;
}

/* Counts an event, and returns its time, which OTF2 does not allow to go back. */
static uint64_t advance(struct otf2 *trace, struct location *location, int64_t ns)
{
	location->nr_events++;
	location->last_ns = MAX(location->last_ns, (uint64_t)MAX(ns, 0));
	trace->last_ns = MAX(trace->last_ns, location->last_ns);
	return location->last_ns;
}

static void close_location(struct otf2 *trace, struct location *location)
{
	if (location->events)
		OTF2_Archive_CloseEvtWriter(trace->archive, location->events);
	location->events = NULL;
}

static void begin_lane(struct lane_writer *writer, const char *name)
{
	struct otf2 *trace = container_of(writer, struct otf2, lanes);

	trace->lane = trace->err ? NULL : add_location(trace, name, OTF2_UNDEFINED_METRIC);
}

/* Leaves the open calls that end by @ns. */
static void leave_until(struct otf2 *trace, int64_t ns)
{
	while (trace->open.count && trace->open.items[trace->open.count - 1].end_ns <= ns) {
		const struct span *span = &trace->open.items[--trace->open.count];
		const uint64_t *value = span->values;

		OTF2_AttributeList_AddUint64(trace->attributes, trace->columns.count, span->cpu);
		for (uint64_t left = span->columns; left; left &= left - 1)
			OTF2_AttributeList_AddUint64(trace->attributes, __builtin_ctzll(left),
						     *value++);
		OTF2_EvtWriter_Leave(trace->lane->events, trace->attributes,
				     advance(trace, trace->lane, span->end_ns), span->region);
	}
}

static void write_span(struct lane_writer *writer, const struct span *span)
{
	struct otf2 *trace = container_of(writer, struct otf2, lanes);
	struct span *open;

	if (trace->err)
		return;
	leave_until(trace, span->begin_ns);
	OTF2_EvtWriter_Enter(trace->lane->events, NULL, advance(trace, trace->lane, span->begin_ns),
			     span->region);
	open = array_push(&trace->open);
	if (open)
		memcpy(open, span, span->record.size);
	else
		lack_memory(trace);
}

static void end_lane(struct lane_writer *writer)
{
	struct otf2 *trace = container_of(writer, struct otf2, lanes);

	if (trace->err)
		return;
	leave_until(trace, INT64_MAX);
	close_location(trace, trace->lane);
}

static OTF2_MetricRef get_metric(struct otf2 *trace, const struct level *level, bool is_point)
{
	ssize_t index = map_get(&trace->metric_indices, level->name);
	struct metric *added;

	if (index != MAP_ABSENT)
		return index;
	added = array_push(&trace->metrics);
	if (!added || map_put(&trace->metric_indices, level->name, trace->metrics.count - 1)) {
		lack_memory(trace);
		return OTF2_UNDEFINED_METRIC;
	}
	added->name = string(trace, level->name);
	added->unit = string(trace, level->unit);
	added->mode = is_point ? OTF2_METRIC_ABSOLUTE_POINT : OTF2_METRIC_ABSOLUTE_LAST;
	return trace->metrics.count - 1;
}

static int write_reading(struct accumulator *accumulator, const struct item *item)
{
	struct otf2 *trace = container_of(accumulator, struct otf2, readings);
	struct location *location;
	OTF2_MetricRef metric;
	struct level level;
	ssize_t index;

	/* Threads' counters are left out, since each series takes a file and a buffer. */
	if (trace->err || item->tid || !reading_level(&level, trace->run, item))
		return 0;
	metric = get_metric(trace, &level, item->reading.form == READING_POINT);
	index = map_get(&trace->series_indices, level.name);
	if (index == MAP_ABSENT &&
	    map_put(&trace->series_indices, level.name, trace->locations.count))
		return -ENOMEM;

	location = index == MAP_ABSENT ? add_location(trace, level.name, metric) :
					 &trace->locations.items[index];
	if (location && !trace->err)
		OTF2_EvtWriter_Metric(location->events, NULL,
				      advance(trace, location, level.interval.end_ns), metric, 1,
				      &(OTF2_Type){ OTF2_TYPE_DOUBLE },
				      &(OTF2_MetricValue){ .floating_point = level.value });
	return 0;
}

static void write_events(struct otf2 *trace, struct summary *summary, const struct run_rank *rank)
{
	size_t first = trace->locations.count;
	struct error error;
	int err;

	trace->rank = rank;
	err = lanes_write(summary, rank, &trace->columns, &trace->lanes, &error);
	/* Viewers expect a thread in every process. */
	if (trace->locations.count == first)
		add_location(trace, "no regions", OTF2_UNDEFINED_METRIC);

	err = err   ?:
		      summary_explain_error(summary, run_rescan(trace->run, rank, &trace->readings),
					    &error);
	if (err && !trace->err) {
		trace->err = err;
		*trace->error = error;
	}
	map_free(&trace->series_indices);
	for (; first < trace->locations.count; first++)
		close_location(trace, &trace->locations.items[first]);
}

/* Without @out, these two only make their strings, which must be defined before their use. */
static void define_machine(struct otf2 *trace, OTF2_GlobalDefWriter *out)
{
	OTF2_StringRef machine = string(trace, "machine"), node = string(trace, "node");
	char text[LANE_NAME_SIZE];
	struct map hosts = { 0 };

	if (out)
		OTF2_GlobalDefWriter_WriteSystemTreeNode(out, 0, machine, machine,
							 OTF2_UNDEFINED_SYSTEM_TREE_NODE);
	array_for_each(rank, &trace->run->ranks) {
		OTF2_StringRef host = string(trace, rank->host);
		OTF2_StringRef name = string(trace, lanes_name_rank(text, trace->run, rank));

		if (!out)
			continue;
		if (map_get(&hosts, rank->host) == MAP_ABSENT) {
			if (map_put(&hosts, rank->host, map_count(&hosts) + 1))
				lack_memory(trace);
			OTF2_GlobalDefWriter_WriteSystemTreeNode(out, map_count(&hosts), host, node,
								 0);
		}
		OTF2_GlobalDefWriter_WriteLocationGroup(out, run_rank_index(trace->run, rank), name,
							OTF2_LOCATION_GROUP_TYPE_PROCESS,
							map_get(&hosts, rank->host),
							OTF2_UNDEFINED_LOCATION_GROUP);
	}
	map_free(&hosts);
}

static void define_regions(struct otf2 *trace, OTF2_GlobalDefWriter *out)
{
	OTF2_StringRef empty = string(trace, "");

	for (size_t i = 0; i < trace->run->regions.count; i++) {
		const struct run_region *region = &trace->run->regions.items[i];
		OTF2_StringRef name = string(trace, region->name);
		OTF2_StringRef label = strcmp(region->label, region->name) ?
					       string(trace, region->label) :
					       name;

		if (out)
			OTF2_GlobalDefWriter_WriteRegion(out, i, label, name, empty,
							 OTF2_REGION_ROLE_CODE, OTF2_PARADIGM_USER,
							 OTF2_REGION_FLAG_NONE, empty, 0, 0);
	}
	for (size_t i = 0; i <= trace->columns.count; i++) {
		OTF2_StringRef name = string(trace, i < trace->columns.count ?
							    trace->columns.items[i].name :
							    "cpu");

		if (out)
			OTF2_GlobalDefWriter_WriteAttribute(out, i, name, empty, OTF2_TYPE_UINT64);
	}
}

static void write_definitions(struct otf2 *trace, OTF2_GlobalDefWriter *out)
{
	define_machine(trace, NULL);
	define_regions(trace, NULL);
	OTF2_GlobalDefWriter_WriteClockProperties(out, NS_PER_S, 0, trace->last_ns + 1,
						  OTF2_UNDEFINED_TIMESTAMP);
	for (size_t i = 0; !trace->err && i < trace->strings.count; i++)
		OTF2_GlobalDefWriter_WriteString(out, i, trace->strings.items[i]);
	define_machine(trace, out);
	define_regions(trace, out);

	array_for_each(at, &trace->locations)
		OTF2_GlobalDefWriter_WriteLocation(out, at - trace->locations.items, at->name,
						   at->metric == OTF2_UNDEFINED_METRIC ?
							   OTF2_LOCATION_TYPE_CPU_THREAD :
							   OTF2_LOCATION_TYPE_METRIC,
						   at->nr_events, at->group);
	for (OTF2_MetricMemberRef i = 0; i < trace->metrics.count; i++) {
		const struct metric *metric = &trace->metrics.items[i];

		OTF2_GlobalDefWriter_WriteMetricMember(out, i, metric->name, metric->name,
						       OTF2_METRIC_TYPE_OTHER, metric->mode,
						       OTF2_TYPE_DOUBLE, OTF2_BASE_DECIMAL, 0,
						       metric->unit);
		OTF2_GlobalDefWriter_WriteMetricClass(out, i, 1, &i, OTF2_METRIC_ASYNCHRONOUS,
						      OTF2_RECORDER_KIND_ABSTRACT);
	}
}

static const OTF2_FlushCallbacks flushing = { .otf2_pre_flush = always_flush };
static const OTF2_MemoryCallbacks memory = { allocate_chunk, free_chunk };

static void write_archive(struct otf2 *trace, struct summary *summary)
{
	OTF2_Archive *archive = trace->archive;
	OTF2_GlobalDefWriter *definitions;

	OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
	OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL);
	OTF2_Archive_SetSerialCollectiveCallbacks(archive);
	OTF2_Archive_SetCreator(archive, "perfvar " PERFVAR_VERSION);
	OTF2_Archive_OpenEvtFiles(archive);
	array_for_each(rank, &trace->run->ranks)
		if (!trace->err)
			write_events(trace, summary, rank);
	OTF2_Archive_CloseEvtFiles(archive);

	/* Readers look for each location's own definitions, though there are none. */
	OTF2_Archive_OpenDefFiles(archive);
	for (size_t i = 0; !trace->err && i < trace->locations.count; i++)
		OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, i));
	OTF2_Archive_CloseDefFiles(archive);

	definitions = trace->err ? NULL : OTF2_Archive_GetGlobalDefWriter(archive);
	if (definitions)
		write_definitions(trace, definitions);
}

int export_otf2(struct summary *summary, const char *folder, struct error *error)
{
	struct otf2 trace = { .readings = { ITEM_READINGS, write_reading },
			      .lanes = { begin_lane, write_span, end_lane },
			      .run = &summary->run,
			      .attributes = OTF2_AttributeList_New(),
			      .error = error };

	columns_find(&trace.columns, summary);
	OTF2_Error_RegisterCallback(note_failure, &trace);
	trace.archive = OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, EVENT_CHUNK_SIZE,
					  CHUNK_SIZE, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
	if (trace.archive && trace.attributes)
		write_archive(&trace, summary);
	else
		lack_memory(&trace);
	OTF2_Archive_Close(trace.archive);
	OTF2_AttributeList_Delete(trace.attributes);
	OTF2_Error_RegisterCallback(NULL, NULL);

	array_for_each(text, &trace.strings)
		free(*text);
	map_free(&trace.string_indices);
	map_free(&trace.metric_indices);
	free(trace.strings.items);
	free(trace.open.items);
	free(trace.locations.items);
	free(trace.metrics.items);
	return trace.err;
}
