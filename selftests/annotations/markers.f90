! SPDX-License-Identifier: GPL-2.0-or-later
! Calls LIKWID's markers and PAPI's regions from Fortran, with names that are padded with blanks.

program markers
    implicit none
    character(len=20) :: name = 'papi'
    integer :: step, began, ended

    do step = 1, 7
        call likwid_markerStartRegion('likwid')
        call papif_hl_region_begin(name, began)
        call papif_hl_region_end('papi', ended)
        call likwid_markerStopRegion('likwid  ')
    end do
    print '(a, i0, 1x, i0)', 'results ', began, ended
end program
