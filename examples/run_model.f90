! Runs the model of export_model.py on Fortran's own arrays, which are not copied:
!   gfortran run_model.f90 $(pkg-config --libs aten_mini) && ./a.out circle.pt2

module aten_mini
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int32_t), parameter :: input = 0, output = 1, column_major = 1, float32 = int(z'2002')

  interface
    integer(c_int32_t) function aten_mini_load(path, options, model) bind(c)
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: model
    end function

    integer(c_int32_t) function aten_mini_set_array(model, list, index, data, dtype, rank, sizes, &
                                                    order) bind(c)
      import
      type(c_ptr), value :: model, data
      integer(c_int32_t), value :: list, index, dtype, rank, order
      integer(c_int64_t), intent(in) :: sizes(*)
    end function

    integer(c_int32_t) function aten_mini_run(model) bind(c)
      import
      type(c_ptr), value :: model
    end function

    subroutine aten_mini_model_free(model) bind(c)
      import
      type(c_ptr), value :: model
    end subroutine

    type(c_ptr) function aten_mini_last_error() bind(c)
      import
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  subroutine require(status)
    use, intrinsic :: iso_fortran_env, only: error_unit
    integer(c_int32_t), intent(in) :: status
    character(kind=c_char), pointer :: message(:)

    if (status == 0) return
    call c_f_pointer(aten_mini_last_error(), message, [strlen(aten_mini_last_error())])
    write (error_unit, '(*(a))') message
    stop 1
  end subroutine
end module

program run_model
  use aten_mini
  implicit none

  real(c_float), target :: points(3, 2), chances(3)
  type(c_ptr) :: model
  character(len=4096) :: path
  integer :: i

  call get_command_argument(1, path)
  call require(aten_mini_load(trim(path)//c_null_char, c_null_ptr, model))

  ! points(i, j) is the model's points[i - 1, j - 1].
  points(:, 1) = [0.0, 0.6, 1.2]
  points(:, 2) = 0.5
  call require(aten_mini_set_array(model, input, 0, c_loc(points), float32, 2, &
                                   shape(points, c_int64_t), column_major))
  call require(aten_mini_set_array(model, output, 0, c_loc(chances), float32, 1, &
                                   shape(chances, c_int64_t), column_major))
  call require(aten_mini_run(model))

  do i = 1, 3
    print '("(", f3.1, ", ", f3.1, ") is ", a)', points(i, :), &
      trim(merge('inside ', 'outside', chances(i) > 0.5))
  end do
  call aten_mini_model_free(model)
end program
