# SPDX-License-Identifier: GPL-2.0-or-later

tool_sources += files('governor.c', 'policy_options.c', 'restore.c', 'set.c', 'status.c')
if can_analyse
  tool_sources += files('replay.c', 'sweep.c')
endif
