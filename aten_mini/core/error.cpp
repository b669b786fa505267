#include <atomic>
#include <charconv>
#include <cstdio>

#include <aten_mini/core/error.h>

namespace at::inline mini {
namespace {

void print_warning(const char* message) {
  std::fprintf(stderr, "aten_mini: warning: %s\n", message);
}

constinit std::atomic<WarningHandler> warning_handler{print_warning};

template <class T>
void append_number(std::string& text, T value) {
  char digits[32];
  text.append(digits, std::to_chars(digits, digits + sizeof(digits), value).ptr);
}

void append(std::string& text, const detail::MessagePart& part) {
  using Kind = detail::MessagePart::Kind;
  switch (part.kind) {
    case Kind::Text: text += part.text; break;
    case Kind::Integer: append_number(text, part.integer); break;
    case Kind::Real: append_number(text, part.real); break;
    case Kind::Complex:
      append_number(text, part.complex.re);
      if (__builtin_signbit(part.complex.im) == 0) text += '+';
      append_number(text, part.complex.im);
      text += 'j';
      break;
    case Kind::List:
      text += '[';
      for (size_t i = 0; i < part.list.size(); ++i) {
        if (i > 0) text += ", ";
        append_number(text, part.list[i]);
      }
      text += ']';
      break;
    case Kind::Device:
      text += toString(part.device.type());
      if (part.device.has_index()) append_number(text += ':', int{part.device.index()});
      break;
  }
}

}  // namespace

Error::Error(std::string message) : text_(std::move(message)) {}

void Error::set_operator(std::string_view name) {
  text_.replace(0, prefix_length_, str(name, ": "));
  prefix_length_ = name.size() + 2;
}

WarningHandler set_warning_handler(WarningHandler handler) {
  return warning_handler.exchange(handler != nullptr ? handler : print_warning);
}

namespace detail {

std::string format_message(std::initializer_list<MessagePart> parts) {
  std::string text;
  for (const MessagePart& part : parts) append(text, part);
  return text;
}

template <class E>
void throw_error(std::initializer_list<MessagePart> parts) {
  throw E(format_message(parts));
}

template AT_API void throw_error<Error>(std::initializer_list<MessagePart>);
template AT_API void throw_error<IndexError>(std::initializer_list<MessagePart>);
template AT_API void throw_error<ValueError>(std::initializer_list<MessagePart>);
template AT_API void throw_error<TypeError>(std::initializer_list<MessagePart>);
template AT_API void throw_error<NotImplementedError>(std::initializer_list<MessagePart>);
template AT_API void throw_error<OutOfMemoryError>(std::initializer_list<MessagePart>);
template AT_API void throw_error<LinAlgError>(std::initializer_list<MessagePart>);

void fail_complex_number(const char* argument) {
  fail<NotImplementedError>(argument, " must be a real number, got a complex one");
}

void emit_warning(std::initializer_list<MessagePart> parts) {
  warning_handler.load()(format_message(parts).c_str());
}

void rethrow_from(const char* name) {
  try {
    throw;
  } catch (Error& error) {
    error.set_operator(name);
    throw;
  }
}

}  // namespace detail
}  // namespace at::inline mini
