# SPDX-License-Identifier: GPL-2.0-or-later

subdir('tacvar')

plugin_sources = [metrics_sources,
  files('scorep/plugin.c', 'scorep/series.c', '../base/array.c', '../base/error.c')]

subdir('urja')
