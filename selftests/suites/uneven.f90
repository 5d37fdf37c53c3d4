! SPDX-License-Identifier: GPL-2.0-or-later
! Knows nothing of perfvar. In each of six steps, the ranks take turns at being 30 ms late.
program uneven
    use mpi
    implicit none
    integer :: rank, ranks, step, total, status
    double precision :: start

    call mpi_init(status)
    call mpi_comm_rank(mpi_comm_world, rank, status)
    call mpi_comm_size(mpi_comm_world, ranks, status)
    do step = 0, 5
        call mpi_barrier(mpi_comm_world, status)
        start = mpi_wtime()
        do while (mod(step, ranks) == rank .and. mpi_wtime() - start < 0.03)
        end do
        call mpi_allreduce(rank, total, 1, mpi_integer, mpi_sum, mpi_comm_world, status)
    end do
    if (total /= ranks * (ranks - 1) / 2) error stop
    call mpi_finalize(status)
end program
