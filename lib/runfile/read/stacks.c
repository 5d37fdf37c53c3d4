// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes frames.csv, which is a tree of calls, and stacks.csv, whose samples point into that. */

#include "runfile/read/file.h"
#include "runfile/stacks.h"

enum {
	FRAME,
	CALLER,
	OBJECT,
	BUILD_ID,
	ADDRESS,
	NAME,
	NR_COLUMNS
};
enum {
	TIME,
	PID,
	TID,
	PERIOD,
	LEAF,
	WAITING
};

struct stacks_file {
	struct run_file file;
	int columns[NR_COLUMNS];
	uint32_t nr_frames;
};

static struct stacks_file *stacks_of(struct run_file *file)
{
	return container_of(file, struct stacks_file, file);
}

static int read_frames_header(struct run_file *file, const struct table *table, struct error *error)
{
	return run_table_require(table, FRAME_COLUMNS, stacks_of(file)->columns, error);
}

static int read_frame(struct run_file *file, const struct table *table, struct error *error)
{
	struct stacks_file *stacks = stacks_of(file);
	struct item item = { ITEM_FRAME, file->rank };
	struct run_text name, object;
	uint64_t values[OBJECT];
	int err = run_table_numbers(table, stacks->columns, OBJECT, 1U << CALLER, values, error);

	if (err)
		return err;
	if (values[FRAME] != stacks->nr_frames + 1 || values[CALLER] >= values[FRAME] ||
	    values[FRAME] > STACK_MAX_FRAMES)
		return error_set(
			error, -EINVAL,
			"line %lu is not frame %u, or has a later caller; sort the rows by frame",
			table->line_number, stacks->nr_frames + 1);

	item.frame = (struct stack_frame){
		++stacks->nr_frames,
		values[CALLER],
		run_table_text(&name, table, stacks->columns[NAME]) ?: "?",
		run_table_text(&object, table, stacks->columns[OBJECT]) ?: "?",
	};
	return scan_emit(file->scan, &item);
}

static int read_stacks_header(struct run_file *file, const struct table *table, struct error *error)
{
	return run_table_require(table, STACK_COLUMNS, stacks_of(file)->columns, error);
}

static int read_stack(struct run_file *file, const struct table *table, struct error *error)
{
	struct stacks_file *stacks = stacks_of(file);
	uint64_t values[NR_COLUMNS];
	int err = run_table_numbers(table, stacks->columns, NR_COLUMNS, 0, values, error);

	if (err)
		return err;
	if (!values[LEAF] || values[LEAF] > stacks->nr_frames || values[TIME] > INT64_MAX ||
	    !values[TID] || (values[PID] | values[TID] | values[PERIOD]) > INT32_MAX)
		return error_set(error, -EINVAL,
				 "line %lu has a frame that is not in " RUN_FRAMES
				 ", or an impossible time or id",
				 table->line_number);

	run_file_saw_time(file, values[TIME]);
	return scan_emit(file->scan,
			 &(struct item){ ITEM_STACK, file->rank, values[PID], values[TID],
					 .stack = { values[TIME], values[PERIOD], values[LEAF],
						    values[WAITING] } });
}

static int decode(struct scan *scan, struct run_rank *rank)
{
	static const struct run_table_format frames = { "frame", read_frames_header, read_frame };
	static const struct run_table_format samples = { "time_ns", read_stacks_header,
							 read_stack };
	struct stacks_file stacks = { 0 };

	if (!run_file_is_expected(scan->run, rank, RUN_STACKS))
		return 0;
	return run_file_decode_table(&stacks.file, scan, rank, RUN_FRAMES, &frames) ?:
		       run_file_decode_table(&stacks.file, scan, rank, RUN_STACKS, &samples);
}

const struct decoder_ops stacks_decoder = { ITEM_FRAME | ITEM_STACK, NULL, decode };
