! SPDX-License-Identifier: GPL-2.0-or-later
! A parallel loop in a module's procedure, in which one thread has three times the other's work.
module grid
  implicit none
  interface
    subroutine usleep(us) bind(c)
      integer, value :: us
    end subroutine
  end interface
contains
  subroutine relax(total)
    integer, intent(inout) :: total
    integer :: i

    !$omp parallel do num_threads(2) reduction(+:total)
    do i = 1, 3, 2
      call usleep(10000 * i)
      total = total + i
    end do
  end subroutine
end module

program uneven
  use grid
  implicit none
  integer :: step, total = 0

  do step = 1, 5
    call relax(total)
  end do
  if (total /= 20) error stop
end program
