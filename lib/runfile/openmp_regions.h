/* SPDX-License-Identifier: MIT */
/* The names of the regions of "perfvar run --openmp". Each is followed by its construct's site. */
#ifndef PERFVAR_RUNFILE_OPENMP_REGIONS_H
#define PERFVAR_RUNFILE_OPENMP_REGIONS_H

/* The whole construct, in the thread that starts it. */
#define OPENMP_PARALLEL_PREFIX "omp parallel at "
/* One thread's pass through the construct's body, up to the closing barrier. */
#define OPENMP_SHARE_PREFIX "omp share at "
/* A barrier inside a share. The closing one has no row, since the runtimes do not tell its end. */
#define OPENMP_BARRIER_PREFIX "omp barrier at "
/* A task that a thread has run in place of waiting at a barrier, whether inner or closing. */
#define OPENMP_TASK_PREFIX "omp task at "

/* The adapter tells the recorder this when it has seen a construct. */
#define OPENMP_FOUND "OpenMP"
/* The subject of a note that says why constructs are not recorded. */
#define OPENMP_SUBJECT "regions of OpenMP"

#endif /* PERFVAR_RUNFILE_OPENMP_REGIONS_H */
