// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A location for each lane and for each series of readings. What a call carries goes with its
 * Leave, as attributes. Events come first, and the definitions that they have used after them.
 */

#include <errno.h>
#include <otf2/otf2.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/json.h"
#include "report/export/export.h"
#include "report/export/lanes.h"

#define CHUNK_SIZE (1 << 20)
/* Each open location has a chunk, so it is the smallest that there is. */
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
	struct reading_visitor visitor;
	struct run *run;
	struct columns columns;
	OTF2_Archive *archive;
	OTF2_AttributeList *attributes;
	/* From a text to its index: of strings, of metrics, and of this writer's series in the locations. */
	json_t *strings, *metric_names, *series;
	DECLARE_ARRAY(struct location, locations);
	DECLARE_ARRAY(struct metric, metrics);
	uint64_t last_ns;
	int err;
	struct error *error;
};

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

static uint32_t index_of(json_t *indices, const char *key, size_t if_new)
{
	if (!json_object_get(indices, key))
		json_object_set_new_nocheck(indices, key, json_u64(if_new));
	return json_integer_value(json_object_get(indices, key));
}

static OTF2_StringRef string(struct otf2 *trace, const char *text)
{
	return index_of(trace->strings, text, json_object_size(trace->strings));
}

static struct location *add_location(struct otf2 *trace, const struct run_writer *writer,
				     const char *name, OTF2_MetricRef metric)
{
	struct location *location = array_push(&trace->locations);

	if (location)
		*location = (struct location){
			.name = string(trace, name),
			.group = writer - trace->run->writers.items,
			.metric = metric,
			.events = OTF2_Archive_GetEvtWriter(trace->archive,
							    trace->locations.count - 1),
		};
	if (location && location->events)
		return location;
	trace->err = trace->err ?: error_no_memory(trace->error);
	return NULL;
}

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

static void leave(struct otf2 *trace, struct location *location, const struct lanes *lanes,
		  const struct span *span)
{
	OTF2_AttributeList_AddUint64(trace->attributes, trace->columns.count, span->cpu);
	for (size_t i = span->first_value; i < span->first_value + span->nr_values; i++)
		OTF2_AttributeList_AddUint64(trace->attributes, lanes->values.items[i].column,
					     lanes->values.items[i].value);
	OTF2_EvtWriter_Leave(location->events, trace->attributes,
			     advance(trace, location, span->end_ns), span->region);
}

static void write_lane(struct otf2 *trace, struct location *location, const struct lanes *lanes,
		       const struct span *span, const struct span *end)
{
	DECLARE_ARRAY(struct span, open) = { 0 };

	for (; !trace->err && span < end; span++) {
		while (open.count && open.items[open.count - 1].end_ns <= span->begin_ns)
			leave(trace, location, lanes, &open.items[--open.count]);
		OTF2_EvtWriter_Enter(location->events, NULL,
				     advance(trace, location, span->begin_ns), span->region);
		if (array_push(&open))
			open.items[open.count - 1] = *span;
		else
			trace->err = error_no_memory(trace->error);
	}
	while (open.count)
		leave(trace, location, lanes, &open.items[--open.count]);
	free(open.items);
	close_location(trace, location);
}

static int write_reading(struct reading_visitor *visitor, const struct reading *reading)
{
	struct otf2 *trace = container_of(visitor, struct otf2, visitor);
	struct location *location;
	struct level level;
	uint32_t index, metric;

	/* Each series takes a file and a buffer, and a run may have any number of threads. */
	if (trace->err || reading->tid || !level_of(&level, trace->run, reading))
		return 0;
	metric = index_of(trace->metric_names, level.name, trace->metrics.count);
	if (metric == trace->metrics.count) {
		if (!array_push(&trace->metrics))
			return -ENOMEM;
		trace->metrics.items[metric] = (struct metric){ string(trace, level.name),
								string(trace, level.unit),
								reading->kind == READING_METRIC ?
									OTF2_METRIC_ABSOLUTE_POINT :
									OTF2_METRIC_ABSOLUTE_LAST };
	}
	index = index_of(trace->series, level.name, trace->locations.count);
	location = index < trace->locations.count ?
			   &trace->locations.items[index] :
			   add_location(trace, reading->writer, level.name, metric);
	if (location)
		OTF2_EvtWriter_Metric(location->events, NULL,
				      advance(trace, location, reading->end_ns), metric, 1,
				      &(OTF2_Type){ OTF2_TYPE_DOUBLE },
				      &(OTF2_MetricValue){ .floating_point = level.value });
	return 0;
}

static void write_events(struct otf2 *trace, struct run_writer *writer)
{
	size_t first = trace->locations.count;
	char name[LANE_NAME_SIZE];
	struct lanes lanes;
	int err = lanes_read(&lanes, trace->run, writer, &trace->columns);

	for (size_t next = 0; !err && !trace->err && next < lanes.spans.count;) {
		const struct span *span = &lanes.spans.items[next], *end = lane_end(&lanes, span);
		struct location *location = add_location(trace, writer,
							 lane_name(name, trace->run, writer, span),
							 OTF2_UNDEFINED_METRIC);

		if (location)
			write_lane(trace, location, &lanes, span, end);
		next += end - span;
	}
	/* Viewers expect a thread in every process. */
	if (!lanes.spans.count)
		add_location(trace, writer, "no regions", OTF2_UNDEFINED_METRIC);
	lanes_free(&lanes);

	json_object_clear(trace->series);
	if (err || run_visit_readings(trace->run, writer, &trace->visitor))
		trace->err = error_no_memory(trace->error);
	for (; first < trace->locations.count; first++)
		close_location(trace, &trace->locations.items[first]);
}

/* With no @out it only makes the strings, which must be defined before their use. */
static void define_machine(struct otf2 *trace, OTF2_GlobalDefWriter *out)
{
	OTF2_StringRef machine = string(trace, "machine"), node = string(trace, "node");
	json_t *hosts = json_object();
	char text[LANE_NAME_SIZE];

	if (out)
		OTF2_GlobalDefWriter_WriteSystemTreeNode(out, 0, machine, machine,
							 OTF2_UNDEFINED_SYSTEM_TREE_NODE);
	array_for_each(writer, &trace->run->writers) {
		OTF2_StringRef host = string(trace, writer->host);
		OTF2_StringRef name = string(trace, lanes_name_writer(text, trace->run, writer));
		size_t unused = json_object_size(hosts) + 1;
		uint32_t parent = index_of(hosts, writer->host, unused);

		if (out && parent == unused)
			OTF2_GlobalDefWriter_WriteSystemTreeNode(out, parent, host, node, 0);
		if (out)
			OTF2_GlobalDefWriter_WriteLocationGroup(out,
								writer - trace->run->writers.items,
								name,
								OTF2_LOCATION_GROUP_TYPE_PROCESS,
								parent,
								OTF2_UNDEFINED_LOCATION_GROUP);
	}
	json_decref(hosts);
}

static void define_regions(struct otf2 *trace, OTF2_GlobalDefWriter *out)
{
	OTF2_StringRef empty = string(trace, "");

	for (size_t i = 0; i < trace->run->regions.count; i++) {
		OTF2_StringRef name = string(trace, trace->run->regions.items[i].name);

		if (out)
			OTF2_GlobalDefWriter_WriteRegion(out, i, name, name, empty,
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
	const json_t *index;
	const char *text;

	define_machine(trace, NULL);
	define_regions(trace, NULL);
	OTF2_GlobalDefWriter_WriteClockProperties(out, NS_PER_S, 0, trace->last_ns + 1,
						  OTF2_UNDEFINED_TIMESTAMP);
	json_object_foreach(trace->strings, text, index)
		OTF2_GlobalDefWriter_WriteString(out, json_integer_value(index), text);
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

static void write_archive(struct otf2 *trace)
{
	static const OTF2_FlushCallbacks flushing = { .otf2_pre_flush = always_flush };
	OTF2_Archive *archive = trace->archive;
	OTF2_GlobalDefWriter *definitions;

	OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
	OTF2_Archive_SetSerialCollectiveCallbacks(archive);
	OTF2_Archive_SetCreator(archive, "perfvar " PERFVAR_VERSION);
	OTF2_Archive_OpenEvtFiles(archive);
	array_for_each(writer, &trace->run->writers)
		if (!trace->err)
			write_events(trace, writer);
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

int export_otf2(struct run *run, const char *folder, struct error *error)
{
	struct otf2 trace = { .visitor.take = write_reading,
			      .run = run,
			      .attributes = OTF2_AttributeList_New(),
			      .strings = json_object(),
			      .metric_names = json_object(),
			      .series = json_object(),
			      .error = error };

	columns_find(&trace.columns, run);
	OTF2_Error_RegisterCallback(note_failure, &trace);
	trace.archive = OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, EVENT_CHUNK_SIZE,
					  CHUNK_SIZE, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
	if (trace.archive && trace.attributes)
		write_archive(&trace);
	else
		trace.err = trace.err ?: error_no_memory(error);
	OTF2_Archive_Close(trace.archive);
	OTF2_AttributeList_Delete(trace.attributes);
	OTF2_Error_RegisterCallback(NULL, NULL);

	json_decref(trace.strings);
	json_decref(trace.metric_names);
	json_decref(trace.series);
	free(trace.locations.items);
	free(trace.metrics.items);
	return trace.err;
}
