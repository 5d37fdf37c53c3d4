/* SPDX-License-Identifier: MIT */
/* The functions of NVTX, LIKWID and PAPI that the adapter defines. kokkos.c generates Kokkos's. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_EXPORTS_H
#define PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_EXPORTS_H

#include <perfvar.h>

PERFVAR_API int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t id));

PERFVAR_API int likwid_markerStartRegion(const char *name);
PERFVAR_API int likwid_markerStopRegion(const char *name);
PERFVAR_API int PAPI_hl_region_begin(const char *name);
PERFVAR_API int PAPI_hl_region_end(const char *name);

/* Fortran passes a string's length last. Both libraries read it as an int. */
PERFVAR_API void likwid_markerstartregion_(const char *name, int length);
PERFVAR_API void likwid_markerstopregion_(const char *name, int length);
PERFVAR_API void papif_hl_region_begin_(const char *name, int *result, int length);
PERFVAR_API void papif_hl_region_end_(const char *name, int *result, int length);

#endif /* PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_EXPORTS_H */
