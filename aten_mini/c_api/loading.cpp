// Errors, options, and the making of handles.

#include <cxxabi.h>

#include <array>
#include <charconv>
#include <cstdio>

#include <aten_mini/c_api/handles.h>
#include <aten_mini/core/version.h>

using namespace at;
using namespace at::c_api;

namespace {

/// Of a fixed size, so that a lack of memory can be told. It is made when it is first needed.
thread_local std::unique_ptr<std::array<char, 4096>> message;
thread_local const char* last_message = "";

aten_mini_status failure(aten_mini_status status, const char* text) {
  if (message == nullptr) message.reset(new (std::nothrow) std::array<char, 4096>);
  if (message != nullptr) std::snprintf(message->data(), message->size(), "%s", text);
  last_message = message != nullptr ? message->data() : "out of memory";
  return status;
}

runtime::Options options_of(const aten_mini_options* options) {
  return options != nullptr ? handle_of(options, "options").options : runtime::Options();
}

ArrayRef<char> bytes_of(const void* bytes, size_t nbytes) {
  return {&given(static_cast<const char*>(bytes), "bytes"), nbytes};
}

int whole_number(std::string_view name, std::string_view text, int least, int most) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  check<ValueError>(
      error == std::errc() && end == text.data() + text.size() && number >= least && number <= most,
      name, " must be a whole number from ", least, " to ", most, ", got '", text, "'");
  return number;
}

aten_mini_status make_model(aten_mini_model** model, detail::FunctionRef<runtime::Program()> load) {
  return guarded([&] {
    aten_mini_model*& result = given(model, "the place for the model");
    const runtime::Program program = load();
    result = new aten_mini_model(program, runtime::Session(program),
                                 std::make_shared<std::atomic<bool>>());
  });
}

aten_mini_status make_package(aten_mini_package** package,
                              detail::FunctionRef<runtime::Package()> load) {
  return guarded([&] {
    aten_mini_package*& result = given(package, "the place for the package");
    result = new aten_mini_package(load());
  });
}

template <class Handle>
void free_handle(Handle* handle) {
  if (handle != nullptr) guarded([&] { delete &handle_of(handle, "what is freed"); });
}

}  // namespace

aten_mini_status c_api::guarded(detail::FunctionRef<void()> work) try {
  work();
  return ATEN_MINI_OK;
} catch (const ValueError& error) {
  return failure(ATEN_MINI_INVALID_ARGUMENT, error.what());
} catch (const TypeError& error) {
  return failure(ATEN_MINI_INVALID_ARGUMENT, error.what());
} catch (const IndexError& error) {
  return failure(ATEN_MINI_OUT_OF_RANGE, error.what());
} catch (const NotImplementedError& error) {
  return failure(ATEN_MINI_NOT_IMPLEMENTED, error.what());
} catch (const OutOfMemoryError& error) {
  return failure(ATEN_MINI_OUT_OF_MEMORY, error.what());
} catch (const std::bad_alloc&) {
  return failure(ATEN_MINI_OUT_OF_MEMORY, "out of memory");
} catch (const std::exception& error) {
  return failure(ATEN_MINI_FAILED, error.what());
} catch (const abi::__forced_unwind&) {
  throw;  // the thread has been cancelled
} catch (...) {
  return failure(ATEN_MINI_FAILED, "an outside operator has thrown an unknown exception");
}

const char* aten_mini_last_error() { return last_message; }
int32_t aten_mini_api_version() { return ATEN_MINI_API_VERSION; }
const char* aten_mini_version() { return detail::library_version(); }

void aten_mini_options_free(aten_mini_options* options) { free_handle(options); }
void aten_mini_model_free(aten_mini_model* model) { free_handle(model); }
void aten_mini_package_free(aten_mini_package* package) { free_handle(package); }

aten_mini_status aten_mini_options_new(aten_mini_options** options) {
  return guarded([&] {
    aten_mini_options*& result = given(options, "the place for the options");
    result = new aten_mini_options;
  });
}

aten_mini_status aten_mini_options_set(aten_mini_options* options, const char* name,
                                       const char* value) {
  return guarded([&] {
    runtime::Options& own = handle_of(options, "options").options;
    const std::string_view key = text_of(name, "name");
    const std::string_view text = text_of(value, "value");
    if (key == "precision") {
      own.precision = text;
    } else if (key == "cache_dir") {
      own.cache_dir = text;
    } else if (key == "device") {
      own.device = Device(text);
    } else if (key == "disable_pass") {
      own.disabled_passes.emplace_back(text);
    } else if (key == "threads") {
      own.threads = whole_number(key, text, 1, 1024);
    } else if (key == "max_plans") {
      own.max_plans = whole_number(key, text, 1, 1 << 20);
    } else {
      check<ValueError>(
          key == "mmap", "there is no option '", key,
          "'; choose from precision, device, threads, cache_dir, max_plans, mmap, disable_pass");
      own.mmap = whole_number(key, text, 0, 1) != 0;
    }
  });
}

aten_mini_status aten_mini_load(const char* path, const aten_mini_options* options,
                                aten_mini_model** model) {
  return make_model(
      model, [&] { return runtime::Program::load(&given(path, "path"), options_of(options)); });
}

aten_mini_status aten_mini_load_bytes(const void* bytes, size_t nbytes,
                                      const aten_mini_options* options, aten_mini_model** model) {
  return make_model(model, [&] {
    return runtime::Program::load_bytes(bytes_of(bytes, nbytes), options_of(options));
  });
}

aten_mini_status aten_mini_model_copy(const aten_mini_model* model, aten_mini_model** copy) {
  return make_model(copy, [&] { return handle_of(model, "model").program; });
}

aten_mini_status aten_mini_load_package(const char* path, const aten_mini_options* options,
                                        aten_mini_package** package) {
  return make_package(
      package, [&] { return runtime::Package::load(&given(path, "path"), options_of(options)); });
}

aten_mini_status aten_mini_load_package_bytes(const void* bytes, size_t nbytes,
                                              const aten_mini_options* options,
                                              aten_mini_package** package) {
  return make_package(package, [&] {
    return runtime::Package::load_bytes(bytes_of(bytes, nbytes), options_of(options));
  });
}

aten_mini_status aten_mini_package_copy(const aten_mini_package* package,
                                        aten_mini_package** copy) {
  return make_package(copy, [&] { return handle_of(package, "package").package; });
}

aten_mini_status aten_mini_package_count(const aten_mini_package* package, int32_t* count) {
  return guarded([&] {
    given(count, "count") =
        static_cast<int32_t>(handle_of(package, "package").package.names().size());
  });
}

aten_mini_status aten_mini_package_name(const aten_mini_package* package, int32_t index,
                                        const char** name) {
  return guarded([&] {
    const ArrayRef<std::string> names = handle_of(package, "package").package.names();
    given(name, "name") = names[index_below(index, names.size())].c_str();
  });
}

aten_mini_status aten_mini_package_model(const aten_mini_package* package, const char* name,
                                         aten_mini_model** model) {
  return guarded([&] {
    aten_mini_model*& result = given(model, "the place for the model");
    const aten_mini_package& own = handle_of(package, "package");
    const runtime::Program& program = own.package[text_of(name, "name")];
    result = new aten_mini_model(program, runtime::Session(program, own.partner), own.in_use);
  });
}
