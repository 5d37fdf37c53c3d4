# SPDX-License-Identifier: GPL-2.0-or-later

tool_sources += files(
  'recording.c',
  'repeat.c',
  'run.c',
)
if can_analyse
  tool_sources += files('explain.c')
endif
