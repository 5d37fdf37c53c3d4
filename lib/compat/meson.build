# SPDX-License-Identifier: GPL-2.0-or-later

subdir('tacvar')

plugin_sources = [metrics_sources,
  files('scorep/plugin.c', 'scorep/series.c', '../base/array.c', '../base/error.c')]
shared_library('fileparser_plugin', plugin_sources, dependencies: [includes, threads],
  gnu_symbol_visibility: 'hidden', override_options: ['optimization=3'],
  c_args: cc.get_supported_arguments('-fno-plt'), install: true)

subdir('urja')
