# SPDX-License-Identifier: GPL-2.0-or-later

tool_sources += files('analyze.c', 'campaign.c', 'run.c')
