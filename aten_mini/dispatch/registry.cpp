#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <mutex>

#include <aten_mini/core/error.h>
#include <aten_mini/dispatch/registry.h>
#include <aten_mini/dispatch/selection.h>

namespace at::inline mini {
namespace {

struct Libraries {
  std::mutex mutex;
  std::vector<const OperatorLibrary*> all{&detail::library};
  /// A library that was refused stays loaded, and would not register again.
  std::vector<std::pair<void*, std::string>> refused;
};

/// Never destroyed, since outside libraries leave at any time.
Libraries& libraries() {
  static auto* const instance = [] {
    static auto* const made = new Libraries;
    // A child must not inherit the lock from a thread that it does not have.
    const auto unlock = [] { made->mutex.unlock(); };
    pthread_atfork([] { made->mutex.lock(); }, unlock, unlock);
    return made;
  }();
  return *instance;
}

/// Where `load_library` collects a clash on this thread.
constinit thread_local std::string* pending_clash = nullptr;

ArrayRef<const Operator*> overloads_in(const OperatorLibrary& library, std::string_view name_space,
                                       std::string_view name) {
  const auto place = [](const Operator* op) {
    return std::pair<std::string_view, std::string_view>(op->schema().name_space,
                                                         op->schema().name);
  };
  const std::pair wanted(name_space, name);
  const auto* first = std::ranges::lower_bound(library.operators, wanted, {}, place);
  size_t count = 0;
  while (first + count != library.operators.end() && place(first[count]) == wanted) ++count;
  if (count > 0) return {first, count};
  for (const Synonym& synonym : library.synonyms) {
    if (name_space == synonym.name_space && name == synonym.name) {
      return overloads_in(library, name_space, synonym.target);
    }
  }
  return {};
}

/// Whether a built-in name gives way to that of another library. Under the lock.
bool is_replaced(std::string_view name_space, std::string_view name) {
  return name_space != "aten" &&
         std::ranges::any_of(libraries().all, [&](const OperatorLibrary* library) {
           return library != &detail::library && !overloads_in(*library, name_space, name).empty();
         });
}

std::string describe(const OperatorLibrary& library) {
  Dl_info info{};
  const bool has_file = dladdr(&library, &info) != 0 && info.dli_fname != nullptr;
  return has_file ? str(library.origin, " in ", info.dli_fname) : library.origin;
}

/// Adds the library, or returns why it cannot be.
std::string try_add(const OperatorLibrary& library) {
  const std::lock_guard lock(libraries().mutex);
  for (const OperatorLibrary* other : libraries().all) {
    for (const Operator* op : library.operators) {
      const std::string_view name_space = op->schema().name_space;
      if (other == &detail::library && name_space != "aten") continue;
      for (const Operator* rival : overloads_in(*other, name_space, op->schema().name)) {
        if (std::string_view(rival->schema().overload) != op->schema().overload) continue;
        return str(qualified_name(*op), " from ", describe(library), " clashes with the one from ",
                   describe(*other));
      }
    }
  }
  libraries().all.push_back(&library);
  return {};
}

}  // namespace

std::string qualified_name(const Operator& op) {
  const Schema& schema = op.schema();
  return str(schema.name_space, "::", schema.name, *schema.overload != '\0' ? "." : "",
             schema.overload);
}

std::vector<const Operator*> find_overloads(std::string_view name) {
  std::vector<const Operator*> overloads;
  const size_t colons = name.find("::");
  if (colons == std::string_view::npos) return overloads;
  const std::lock_guard lock(libraries().mutex);
  const std::string_view name_space = name.substr(0, colons);
  name.remove_prefix(colons + 2);
  for (const OperatorLibrary* library : libraries().all) {
    if (library == &detail::library && is_replaced(name_space, name)) continue;
    const auto found = overloads_in(*library, name_space, name);
    overloads.insert(overloads.end(), found.begin(), found.end());
  }
  return overloads;
}

const Operator* find_operator(std::string_view name) {
  const size_t dot = name.find('.');
  std::string_view overload = dot == std::string_view::npos ? "" : name.substr(dot + 1);
  if (overload == "default") overload = "";
  for (const Operator* op : find_overloads(name.substr(0, dot))) {
    if (overload == op->schema().overload) return op;
  }
  return nullptr;
}

const Operator& get_operator(std::string_view name) {
  if (const Operator* op = find_operator(name)) return *op;
  if (detail::is_left_out(name)) detail::fail_left_out(std::string(name).c_str());
  std::string known;
  for (const Operator* op : find_overloads(name.substr(0, name.find('.')))) {
    known += str(known.empty() ? "; its overloads are " : ", ", qualified_name(*op));
  }
  fail("there is no operator '", name, "'", known);
}

const Operator* find_operator(OpId id) { return detail::kOperatorsById[static_cast<size_t>(id)]; }

const Operator& get_operator(OpId id) {
  if (const Operator* op = find_operator(id)) return *op;
  detail::fail_left_out(id);
}

std::vector<const Operator*> all_operators() {
  std::vector<const Operator*> operators;
  const std::lock_guard lock(libraries().mutex);
  for (const OperatorLibrary* library : libraries().all) {
    for (const Operator* op : library->operators) {
      if (library != &detail::library || !is_replaced(op->schema().name_space, op->schema().name)) {
        operators.push_back(op);
      }
    }
  }
  return operators;
}

std::vector<Synonym> all_synonyms() {
  std::vector<Synonym> synonyms;
  const std::lock_guard lock(libraries().mutex);
  for (const OperatorLibrary* library : libraries().all) {
    synonyms.insert(synonyms.end(), library->synonyms.begin(), library->synonyms.end());
  }
  return synonyms;
}

void load_library(const char* path) {
  check(path != nullptr && *path != '\0', "load_library: the path is empty");
  std::string clash;
  std::string* outer = std::exchange(pending_clash, &clash);
  void* handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  pending_clash = outer;
  if (handle == nullptr) fail("load_library: ", dlerror());  // NOLINT(concurrency-mt-unsafe)

  const std::lock_guard lock(libraries().mutex);
  if (!clash.empty()) libraries().refused.emplace_back(handle, clash);
  for (const auto& [refused, reason] : libraries().refused) {
    check(refused != handle, "load_library: ", reason);
  }
}

namespace detail {

void report_clash(const std::string& message) {
  check(pending_clash != nullptr, message);
  if (pending_clash->empty()) *pending_clash = message;
}

LibraryRegistration::LibraryRegistration(const OperatorLibrary& operators) : library_(&operators) {
  const std::string clash = try_add(operators);
  if (!clash.empty()) report_clash(clash);
}

LibraryRegistration::~LibraryRegistration() {
  const std::lock_guard lock(libraries().mutex);
  std::erase(libraries().all, library_);
}

}  // namespace detail
}  // namespace at::inline mini
