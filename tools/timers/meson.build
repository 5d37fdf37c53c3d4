# SPDX-License-Identifier: GPL-2.0-or-later

tool_sources += files('timers.c')
shared_sources += files('experiment.c', 'partes.c', 'vkern.c')
mpi_sources = files('mpi.c', '../../lib/timers/team_ranks.c')
