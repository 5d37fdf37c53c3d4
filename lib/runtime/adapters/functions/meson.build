# SPDX-License-Identifier: MIT

hook = static_library('hook', 'hook.c', c_args: '-mgeneral-regs-only', pic: true,
  dependencies: includes, include_directories: core_includes, gnu_symbol_visibility: 'hidden',
  override_options: ['b_sanitize=none', 'b_lto=false', 'optimization=2'])

# A sanitizer has not started yet when this library's constructor runs. Symbols are bound at the
# start, since the loader's look-up would call patched functions.
adapters += {'functions': {
  'sources': files('frames.c', 'objects.c', 'patch.c', 'setup.c', 'short_calls.c', 'wrapper.c',
                   'wrapper_@0@.S'.format(host_machine.cpu_family())),
  'link_whole': hook,
  'link_args': ['-Wl,-z,now,-z,initfirst', '-shared-libgcc',
                '-Wl,--wrap=perfvar_begin,--wrap=perfvar_end,--wrap=perfvar_end_at'],
  'options': ['b_sanitize=none', 'b_lto=false'],
}}
