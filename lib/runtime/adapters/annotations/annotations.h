/* SPDX-License-Identifier: MIT */
/* The names on which the adapter for "perfvar run --annotations" and its source must agree. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_ANNOTATIONS_H
#define PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_ANNOTATIONS_H

#define ANNOTATIONS_LIBRARY "libperfvar-annotations.so"

/* The adapter gives this to adapter_found() at a process's first mark. */
#define ANNOTATIONS_FOUND "annotations"

/*
 * Kokkos reads only the old variable before version 3.7. Later versions warn if that one is set,
 * and abort if the two differ.
 */
#define KOKKOS_VARIABLE "KOKKOS_TOOLS_LIBS"
#define KOKKOS_OLD_VARIABLE "KOKKOS_PROFILE_LIBRARY"
#define NVTX_VARIABLE "NVTX_INJECTION64_PATH"

/* The subjects of the notes which say that another tool has an interface. */
#define KOKKOS_SUBJECT "regions of Kokkos"
#define NVTX_SUBJECT "regions of NVTX"

#endif /* PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_ANNOTATIONS_H */
