# SPDX-License-Identifier: GPL-2.0-or-later

subdir('core')

# These end up in users' programs, through the Score-P plugin, and so need only libc.
metrics_sources = files(
  'metrics/file.c',
  'metrics/metric.c',
  'metrics/presets.c',
  'metrics/set.c',
  'metrics/spec.c',
  'metrics/value.c',
)

adapter_message_sources = files('adapters/message.c')
adapter_channel_sources = [adapter_message_sources, files('adapters/channel.c')]

# Each of these folders adds its library's sources and any arguments for its link to this table.
adapters = {}
subdir('adapters/annotations')
if can_patch
  subdir('adapters/functions')
endif
subdir('adapters/mpi')
subdir('adapters/openmp')

subdir('python')
