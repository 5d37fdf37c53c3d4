# SPDX-License-Identifier: GPL-2.0-or-later

tool_sources += files('convert.c', 'layout.c', 'options.c', 'plot.c', 'run.c', 'sim.c')
