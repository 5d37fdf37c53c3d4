# SPDX-License-Identifier: GPL-2.0-or-later

project('perfvar', 'c',
  version: '0.1.0',
  meson_version: '>= 0.63',
  default_options: [
    'c_std=gnu11',
    'buildtype=debugoptimized',
    'warning_level=2',
    'libdir=lib',
    'pkgconfig.relocatable=true',
  ])

cc = meson.get_compiler('c')
threads = dependency('threads')
math = cc.find_library('m')
jansson = dependency('jansson', version: '>= 2.11')
libcsv = cc.find_library('csv', has_headers: 'csv.h', required: false)
gsl = dependency('gsl', required: false)
can_analyse = libcsv.found() and gsl.found()
inih = dependency('inih', required: false)
can_simulate = can_analyse and inih.found()
zlib = dependency('zlib', method: 'pkg-config', required: false)
otf2 = dependency('otf2', version: '>= 3', required: false)
# A cross build would find this machine's.
mpi = dependency(meson.is_cross_build() ? '' : 'mpi', language: 'c', include_type: 'system',
  required: false)
libnl = dependency('libnl-genl-3.0', include_type: 'system', required: false)
libdw = dependency('libdw', include_type: 'system', required: false)
libiberty = cc.find_library('iberty', has_headers: 'libiberty/demangle.h', required: false)
can_read_symbols = libdw.found() and libiberty.found()
# arm64 needs no decoder, since its instructions have one size.
is_x86 = host_machine.cpu_family() == 'x86_64'
zydis = is_x86 ? cc.find_library('Zydis', has_headers: 'Zydis/Zydis.h', required: false) : []
has_decoder = host_machine.cpu_family() == 'aarch64'
if is_x86 and zydis.found()
  has_decoder = cc.has_function('ZydisDecoderDecodeFull', dependencies: zydis)
endif
can_patch = can_read_symbols and has_decoder
rst2man = find_program('rst2man', 'rst2man.py', required: false)

# Callbacks share their signatures, and the rows of a table may leave out their last members.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DPERFVAR_VERSION="@0@"'.format(meson.project_version()),
  can_analyse ? ['-DHAVE_ANALYSIS'] : [],
  can_simulate ? ['-DHAVE_SIM'] : [],
  can_read_symbols ? ['-DHAVE_SYMBOLS'] : [],
  can_patch ? ['-DHAVE_PATCHING'] : [],
  otf2.found() ? ['-DHAVE_OTF2'] : [],
  zlib.found() ? ['-DHAVE_ZLIB'] : [],
  libnl.found() ? ['-DHAVE_LIBNL'] : [],
  '-Wno-missing-field-initializers',
  '-Wno-unused-parameter',
  '-Wdeclaration-after-statement',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wvla',
  language: 'c')

uapi_includes = include_directories('uapi')
install_subdir('uapi/perfvar', install_dir: get_option('includedir'))

subdir('governors')
subdir('lib')
if can_simulate
  subdir('sim')
endif
subdir('tools')
subdir('suites')
if rst2man.found()
  subdir('Documentation')
endif
if import('fs').exists(get_option('kselftest') / 'kselftest_harness.h')
  subdir('selftests')
endif

summary({
  'commands that analyse (libcsv, GSL)': can_analyse,
  'the simulator (those, and inih)': can_simulate,
  'names of call sites (libdw, libiberty)': can_read_symbols,
  'timing functions (those, and on x86 Zydis 4)': can_patch,
  'export to OTF2 (otf2 3)': otf2.found(),
  'gzipped input (zlib)': zlib.found(),
  'vkern and partes on ranks (MPI)': mpi.found(),
  'perfvar watch (libnl-genl-3)': libnl.found(),
  'manual pages (rst2man)': rst2man.found(),
}, section: 'Optional parts', bool_yn: true)
