# SPDX-License-Identifier: GPL-2.0-or-later

tool_sources += files(
  'formats.c',
  '../../sim/formats/summary_json.c',
  'options.c',
  '../../sim/formats/chart_plot.c',
  '../../sim/formats/runner.c',
  'sim.c',
  '../../sim/formats/summary_text.c',
)
