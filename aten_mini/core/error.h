#pragma once

#include <exception>
#include <string>
#include <string_view>

#include <aten_mini/core/check.h>

namespace at::inline mini {

/// The base of all that the library throws; RuntimeError in Python. Each subclass becomes the
/// Python exception of its name, and OutOfMemoryError becomes MemoryError.
class AT_API Error : public std::exception {
 public:
  explicit Error(std::string message);

  /// The message, after the name of the operator that was called, if any.
  const char* what() const noexcept override { return text_.c_str(); }

  /// Puts `name` before the message, in place of an earlier one. See Note [Naming the operator].
  void set_operator(std::string_view name);

 private:
  std::string text_;
  size_t prefix_length_ = 0;
};

class AT_API IndexError : public Error {
 public:
  using Error::Error;
};
class AT_API ValueError : public Error {
 public:
  using Error::Error;
};
class AT_API TypeError : public Error {
 public:
  using Error::Error;
};
class AT_API NotImplementedError : public Error {
 public:
  using Error::Error;
};
class AT_API OutOfMemoryError : public Error {
 public:
  using Error::Error;
};
/// A matrix is singular, or otherwise unfit for a factorisation.
class AT_API LinAlgError : public Error {
 public:
  using Error::Error;
};

/// Receives each warning. It may throw, which refuses the call before any argument has changed.
using WarningHandler = void (*)(const char* message);

/// Installs `handler` for all threads and returns the previous one. The first prints to stderr.
AT_API WarningHandler set_warning_handler(WarningHandler handler);

namespace detail {
AT_API std::string format_message(std::initializer_list<MessagePart> parts);
}

/// Joins the parts as `fail` does.
template <class... Parts>
std::string str(const Parts&... parts) {
  return detail::format_message({detail::MessagePart(parts)...});
}

}  // namespace at::inline mini
