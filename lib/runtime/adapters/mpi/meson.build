# SPDX-License-Identifier: MIT

adapters += {'mpi': {'sources': files('absent.c', 'calls.c', 'clocks.c', 'library.c', 'polling.c',
  'sites.c', 'wrappers.c')}}
