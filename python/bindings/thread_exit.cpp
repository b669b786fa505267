#include <unistd.h>
#include <unwind.h>

// Note [Daemon threads at exit]
// Before Python 3.14, a daemon thread that asks for the lock of a finished interpreter is ended by
// `pthread_exit`, which unwinds its stack. That can happen under any frame of this module that
// takes the lock or runs Python code, be it only a `__del__`. The destructors there need the lock,
// and a `noexcept` function would abort the process. So the linker puts this function in front of
// the one that the unwinder asks about each of our frames, nanobind's included. The thread goes to
// sleep for good before any destructor has run, as it does in later versions. Calls pay nothing.

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets the names
extern "C" {

_Unwind_Reason_Code __real___gxx_personality_v0(int, _Unwind_Action, _Unwind_Exception_Class,
                                                _Unwind_Exception*, _Unwind_Context*);

[[gnu::used]] _Unwind_Reason_Code __wrap___gxx_personality_v0(int version, _Unwind_Action actions,
                                                              _Unwind_Exception_Class kind,
                                                              _Unwind_Exception* exception,
                                                              _Unwind_Context* context) {
  if ((actions & _UA_FORCE_UNWIND) != 0) {
    while (true) pause();
  }
  return __real___gxx_personality_v0(version, actions, kind, exception, context);
}
}
// NOLINTEND(bugprone-reserved-identifier)
