/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The columns of the files of call stacks and of observed steps, and what the manifest adds. */
#ifndef PERFVAR_RUNFILE_STACKS_H
#define PERFVAR_RUNFILE_STACKS_H

#define FRAME_COLUMNS "frame,caller,object,build_id,address,name"
#define STACK_COLUMNS "time_ns,pid,tid,period_ns,frame,waiting"
#define STEP_COLUMNS "begin_ns,end_ns,pid,tid,begin_cpu,end_cpu,page_faults,function"

#define STACK_MAX_DEPTH 128
#define STACK_MAX_FRAMES (1U << 20)
/* A longer name of a function is cut. */
#define STACK_MAX_NAME 240

/* A region that lasts from one call of a function to its next has this before the name. */
#define STEP_PREFIX "step of "

/* The subjects of the notes that say why a run has no stacks, or no observed steps. */
#define STACKS_SUBJECT "call stacks"
#define STEPS_SUBJECT "steps"

/* Through this link in the folder, one rank of a job tells the others which step it has found. */
#define STEP_CHOICE_FILE "step-choice"

#endif /* PERFVAR_RUNFILE_STACKS_H */
