! SPDX-License-Identifier: MIT
! The Fortran interface to the regions and the clock of <perfvar.h>. A compiled module suits
! only the compiler that wrote it, so compile this file together with the program.
module perfvar
    use, intrinsic :: iso_c_binding, only: c_char, c_int, c_int64_t, c_null_char
    implicit none
    private
    public :: perfvar_region, perfvar_begin, perfvar_end, perfvar_now_ns

    interface
        function find_region(name) bind(c, name='perfvar_region') result(id)
            import :: c_char, c_int
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int) :: id
        end function

        subroutine perfvar_begin(id) bind(c)
            import :: c_int
            integer(c_int), value :: id
        end subroutine

        subroutine perfvar_end(id) bind(c)
            import :: c_int
            integer(c_int), value :: id
        end subroutine

        function perfvar_now_ns() bind(c) result(ns)
            import :: c_int64_t
            integer(c_int64_t) :: ns
        end function
    end interface

contains

    ! Blanks at the end are no part of the name.
    function perfvar_region(name) result(id)
        character(*), intent(in) :: name
        integer(c_int) :: id

        id = find_region(trim(name) // c_null_char)
    end function
end module
