# SPDX-License-Identifier: GPL-2.0-or-later

tacvar_config_needs = [base, tacvar, core]
tacvar_config = declare_dependency(dependencies: tacvar_config_needs,
  link_with: static_library('tacvar_config', 'header.c', dependencies: tacvar_config_needs))
