# SPDX-License-Identifier: GPL-2.0-or-later

tool_sources += files(
  'formats.c',
  'json.c',
  'options.c',
  'plot.c',
  'run.c',
  'sim.c',
  'text.c',
)
