! SPDX-License-Identifier: GPL-2.0-or-later
! Has a procedure of each kind whose symbol differs from its name.
module Grid
contains
  subroutine Relax(value)
    real :: value
    value = value / 2
  end subroutine
end module

subroutine Plain_Sub(value)
  real :: value
  value = value + 1
end subroutine

program names
  use Grid
  real :: value = 1
  do i = 1, 5
    call Relax(value)
    call Plain_Sub(value)
  end do
  call Inner
  print *, value
contains
  subroutine Inner
    value = value + 1
  end subroutine
end program
