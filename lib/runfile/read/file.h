/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shared by the readers of a run folder's files. They fail only for lack of memory. */
#ifndef PERFVAR_RUNFILE_READ_FILE_H
#define PERFVAR_RUNFILE_READ_FILE_H

#include <limits.h>
#include <stdio.h>

#include "analysis/summary/interrupt_rates.h"
#include "analysis/summary/summary.h"
#include "analysis/visit.h"
#include "base/table.h"

/* One file of one writer, while it is being read. */
struct run_file {
	struct run *run;
	struct run_writer *writer;
	const char *kind;
	char name[NAME_MAX + 1];
	FILE *stream;
	uint64_t rows;
	uint64_t bad_rows;
	/* Its contents show that another run wrote it. */
	bool is_foreign;
	/* The first thing found wrong. */
	struct error problem;
};

/* Opens a regular file of the folder. Null with errno set otherwise. */
FILE *run_open_stream(const struct run *run, const char *name);

void run_note_damage(struct run *run, const char *what, const char *why);

/* For a file that not every run has: whether it is there, or has rows in the manifest. */
bool run_file_is_expected(const struct run *run, const struct run_writer *writer, const char *kind);

/* Returns false, after noting why, if the file cannot be read. */
bool run_file_open(struct run_file *file, struct run *run, struct run_writer *writer,
		   const char *kind);

/* Notes any problem, and any difference from what the manifest says. Returns whether it was whole. */
bool run_file_close(struct run_file *file);

/* Call this with the time of each row or block. */
void run_file_saw_time(struct run_file *file, uint64_t time_ns);

struct run_table_reader {
	const char *key_column;
	/* -EINVAL gives up on the file. */
	int (*header)(void *data, const struct table *table, struct error *error);
	/* -EINVAL skips the row. */
	int (*row)(void *data, const struct table *table, struct error *error);
};

int run_file_read_table(struct run_file *file, const struct run_table_reader *reader, void *data);

int run_read_manifests(struct run *run, struct error *error);
int run_read_counters(struct run *run);
int run_read_regions(struct run *run);
int run_visit_regions(struct run *run, struct run_writer *writer, struct call_visitor *visitor);
void run_describe_regions(struct run *run);
int run_read_metrics(struct run *run);
int run_read_interrupts(struct run *run, struct run_writer *writer, struct interrupt_rates *rates);

/* The calls that are read go to @visitor, as those of @loaded. */
struct revisit {
	const struct run *loaded;
	struct call_visitor *visitor;
};

/* In place of all the others. Fails with -ENOENT if this is not such a folder. */
int run_read_tacvar(struct run *run, const struct revisit *revisit);

/* After the others, since it needs to know how long each writer lasted. */
int run_read_energy(struct run *run);

/* After the counters. */
int run_read_decisions(struct run *run);

#endif /* PERFVAR_RUNFILE_READ_FILE_H */
