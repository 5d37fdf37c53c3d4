# SPDX-License-Identifier: MIT

adapters += {'mpi': {'sources': files('clocks.c', 'collectives.c')}}
