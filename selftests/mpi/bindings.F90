! SPDX-License-Identifier: GPL-2.0-or-later
! Two ranks, of which the second computes three times as long, meet in four ways. Define MPI_MODULE
! as mpi or mpi_f08 to use that in place of mpif.h, and for the latter also HAS_TYPES. Define
! COUNT_KIND as 8 for large counts.
#ifndef COUNT_KIND
#define COUNT_KIND 4
#endif
program bindings
#ifdef MPI_MODULE
    use MPI_MODULE
    implicit none
#else
    implicit none
    include 'mpif.h'
#endif
#ifdef HAS_TYPES
    type(mpi_request) :: request
    type(mpi_status) :: status
#else
    integer :: request, status(mpi_status_size)
#endif
    integer(COUNT_KIND), parameter :: one = 1
    integer, asynchronous :: rank, other
    integer :: step, error
    logical :: done

    call mpi_init(error)
    call mpi_comm_rank(mpi_comm_world, rank, error)
    do step = 1, 5
        call compute()
        error = -1
        call mpi_sendrecv(rank, one, mpi_integer, 1 - rank, 0, other, one, mpi_integer, 1 - rank, 0, &
                          mpi_comm_world, status, error)
        if (error /= mpi_success .or. other /= 1 - rank) error stop

        call compute()
        call mpi_irecv(other, one, mpi_integer, 1 - rank, 1, mpi_comm_world, request, error)
        call mpi_send(rank, one, mpi_integer, 1 - rank, 1, mpi_comm_world, error)
        done = .false.
        do while (.not. done)
            call mpi_test(request, done, status, error)
        end do

        call compute()
        call mpi_iallreduce(rank, other, one, mpi_integer, mpi_sum, mpi_comm_world, request, error)
        call mpi_wait(request, status, error)

        call compute()
        call mpi_allreduce(rank, other, one, mpi_integer, mpi_sum, mpi_comm_world, error)
        if (other /= 1) error stop
    end do
    call mpi_finalize(error)
contains
    ! Each call makes up for any delay in the last one.
    subroutine compute()
        double precision, save :: owed = 0
        double precision :: finish

        finish = mpi_wtime() + owed + 0.003 * (1 + 2 * rank)
        do while (mpi_wtime() < finish)
        end do
        owed = finish - mpi_wtime()
    end subroutine
end program
