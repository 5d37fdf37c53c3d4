/* SPDX-License-Identifier: MIT */
/* Leaves Kokkos and NVTX, which each serve one tool, to any tool that the user has chosen. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_OTHER_TOOLS_H
#define PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_OTHER_TOOLS_H

#include <stdbool.h>

/* This is set when the library is loaded, and does not change afterwards. */
extern bool other_tool_has_kokkos __attribute__((visibility("hidden")));

#endif /* PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_OTHER_TOOLS_H */
