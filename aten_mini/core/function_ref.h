#pragma once

namespace at::inline mini::detail {

/// A borrowed callable, for handing a lambda to code that is compiled once.
template <class Signature>
class FunctionRef;

template <class R, class... Args>
class FunctionRef<R(Args...)> {
 public:
  template <class F>
  FunctionRef(const F& function)
      : context_(&function), call_([](const void* context, Args... args) -> R {
          return (*static_cast<const F*>(context))(args...);
        }) {}

  R operator()(Args... args) const { return call_(context_, args...); }

 private:
  const void* context_;
  R (*call_)(const void*, Args...);
};

}  // namespace at::inline mini::detail
