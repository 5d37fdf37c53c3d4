# SPDX-License-Identifier: MIT

executable('perfvar-stencil', 'stencil.c',
  dependencies: [core_shared, math],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'))

npb_wraps = ['timer_start_', 'timer_stop_', 'timer_start', 'timer_stop', 'check_timer_flag_',
             'check_timer_flag', 'adi_', 'rhs_', 'ssor_']

# Each adapter has its sources, a symbol that draws it into the link, and the functions that it wraps.
adapters = {
  'npb-omp': [['adapters/npb.c', 'adapters/npb_omp.c', 'adapters/npb_gomp.c'],
              '__wrap_timer_start', npb_wraps + 'GOMP_parallel'],
  'lmbench': [['adapters/lmbench.c'], '__wrap_benchmp',
              ['gettimeofday', 'benchmp', 'get_enough']],
}
if mpi.found()
  adapters += {'npb-mpi': [['adapters/npb.c', 'adapters/npb_mpi.c'], '__wrap_timer_start',
    npb_wraps + ['MPI_Init', 'mpi_init_', 'mpi_init_f08_', 'MPI_Finalize', 'vranlc_',
                 'mpi_allreduce_', 'mpi_allreduce_f08_', 'strstr']]}
endif

adapter_needs = {}
foreach name, adapter : adapters
  flags = '-Wl,-u,' + adapter[1] + ',--wrap=' + ',--wrap='.join(adapter[2])
  archive = static_library('perfvar-' + name, 'adapters/adapter.c', adapter[0],
    include_directories: tacvar_includes,
    dependencies: name == 'npb-mpi' ? mpi.partial_dependency(compile_args: true, includes: true) : [],
    install: true)
  # A Fortran compiler's wrapper may not name the C library of MPI.
  import('pkgconfig').generate(
    name: 'perfvar-' + name,
    description: 'Records an unmodified copy of ' + name,
    libraries: [flags, '-L${libdir}', '-lperfvar-' + name] + (name == 'npb-mpi' ? ['-lmpi'] : []),
    requires: 'perfvar-tacvar')
  adapter_needs += {name: declare_dependency(link_with: archive, link_args: flags,
    dependencies: [tacvar, core_shared])}
endforeach

openmp = dependency('openmp', required: false)
workloads = {'perfvar-workload': ['workloads/ranks_one.c', []]}
if mpi.found()
  workloads += {'perfvar-workload-mpi': ['workloads/ranks_mpi.c', mpi]}
endif

foreach name, ranks : workloads
  executable(name, 'adapters/adapter.c', 'workloads/loops.c', 'workloads/main.c',
    'workloads/solvers.c', ranks[0],
    c_args: openmp.found() ? [] : ['-Wno-unknown-pragmas'],
    dependencies: [tacvar, core_shared, math, openmp, ranks[1]],
    install: true,
    install_rpath: '$ORIGIN/..' / get_option('libdir'))
endforeach

install_data('slow_loop.c', install_dir: get_option('datadir') / 'perfvar' / 'examples')
# The example is built too, to check that it compiles.
executable('slow_loop', 'slow_loop.c', dependencies: core_shared)
