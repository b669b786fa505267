#pragma once

#include <atomic>
#include <memory>

#include <aten_mini/c_api.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/function_ref.h>
#include <aten_mini/runtime/package.h>
#include <aten_mini/runtime/session.h>

namespace at::inline mini::c_api {

/// Comes first in a handle, so that one of another kind is noticed.
enum class Tag : uint32_t { Options = 0x61746d6f, Model = 0x61746d6d, Package = 0x61746d70 };

/// Set while a thread uses a state.
using InUse = std::shared_ptr<std::atomic<bool>>;

/// Turns any exception into a status and this thread's message.
aten_mini_status guarded(detail::FunctionRef<void()> work);

template <class T>
T& given(T* pointer, const char* name) {
  check<ValueError>(pointer != nullptr, name, " must not be null");
  return *pointer;
}

inline std::string_view text_of(const char* text, const char* name) { return &given(text, name); }

template <class Handle>
Handle& handle_of(Handle* handle, const char* name) {
  Tag tag = Handle::kTag;
  __builtin_memcpy(&tag, static_cast<const void*>(&given(handle, name)), sizeof tag);
  check<TypeError>(tag == Handle::kTag, name, " is no handle of that kind");
  return *handle;
}

inline size_t index_below(int32_t index, size_t count) {
  check<IndexError>(index >= 0 && static_cast<size_t>(index) < count, "index ", index,
                    " is out of range for ", count, " entries");
  return static_cast<size_t>(index);
}

}  // namespace at::inline mini::c_api

struct aten_mini_options {
  static constexpr auto kTag = at::c_api::Tag::Options;

  at::c_api::Tag tag = kTag;
  at::runtime::Options options = {};
};

struct aten_mini_model {
  static constexpr auto kTag = at::c_api::Tag::Model;

  aten_mini_model(const at::runtime::Program& own, at::runtime::Session runner,
                  at::c_api::InUse flag);

  at::c_api::Tag tag = kTag;
  at::runtime::Program program;
  at::runtime::Session session;
  at::c_api::InUse in_use;
  std::vector<at::runtime::Port> state_ports;
  /// By the number of their list.
  std::vector<at::Tensor> tensors[3];
  /// A second handle keeps a caller's output from being resized.
  std::vector<at::Storage> output_memory;
  bool has_results = false;
  void* stream = nullptr;
};

struct aten_mini_package {
  static constexpr auto kTag = at::c_api::Tag::Package;

  explicit aten_mini_package(at::runtime::Package programs)
      : package(std::move(programs)), partner(package[package.names()[0]]) {}

  at::c_api::Tag tag = kTag;
  at::runtime::Package package;
  /// It has the state.
  at::runtime::Session partner;
  at::c_api::InUse in_use = std::make_shared<std::atomic<bool>>();
};
