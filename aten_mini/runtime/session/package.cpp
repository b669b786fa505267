#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <set>

#include <aten_mini/core/error.h>
#include <aten_mini/core/interrupter.h>
#include <aten_mini/runtime/archive/archive.h>
#include <aten_mini/runtime/archive/crc32.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/package.h>
#include <aten_mini/runtime/session/coverage.h>
#include <aten_mini/runtime/session/program_impl.h>

namespace at::inline mini::runtime {
namespace {

using namespace detail;
using Files = std::vector<std::shared_ptr<const File>>;

/// Sorted. Hidden files, such as those that macOS adds to a copy, do not count.
std::vector<Source> programs_in(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.ends_with(".pt2") && !name.starts_with('.')) paths.push_back(entry->path());
  }
  check(!error, "cannot read the folder: ", error.message());
  if (paths.empty()) check_not_unpacked(folder);
  check<ValueError>(!paths.empty(), "the folder has no .pt2 file");
  std::ranges::sort(paths);
  std::vector<Source> sources;
  sources.reserve(paths.size());
  for (const std::string& path : paths)
    sources.push_back({path, {}, std::filesystem::path(path).filename()});
  return sources;
}

class PackageReader {
 public:
  /// `part` tells what it is reading.
  PackageReader(ArrayRef<Source> sources, bool is_lenient, std::string& part)
      : part_(part), is_lenient_(is_lenient) {
    for (const Source& source : sources) add_file(source);
  }

  /// In the order of `names`. A buffer that any program writes is state in all that have it.
  std::vector<Graph> read_graphs() {
    std::vector<Graph> graphs;
    std::set<std::string> written;
    for (const auto& [name, source] : sources_) {
      for (const Weight& weight : graphs.emplace_back(read(name, source, {})).weights) {
        if (weight.is_mutated) written.insert(weight.name);
      }
    }
    auto graph = graphs.begin();
    for (const auto& [name, source] : sources_) {
      const bool only_reads = std::ranges::any_of(graph->weights, [&](const Weight& weight) {
        return !weight.is_mutated && written.contains(weight.name);
      });
      if (only_reads) *graph = read(name, source, written);
      ++graph;
    }
    part_.clear();
    return graphs;
  }

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    names.reserve(sources_.size());
    for (const auto& entry : sources_) names.push_back(entry.first);
    return names;
  }

  Files files;
  uint32_t checksum = 0;
  ExtraFiles extra_files;

 private:
  struct Place {
    size_t file;
    std::string program;
  };

  void add_file(const Source& source) {
    const std::filesystem::path path = source.name;
    part_ = source.name;
    const Archive& archive = archives_.emplace_back(source);
    for (const std::string& program : archive.programs()) {
      const bool is_alone = !path.empty() && archive.programs().size() == 1;
      const std::string name = printable(is_alone ? path.stem().string() : program);
      check<ValueError>(sources_.emplace(name, Place{files.size(), program}).second,
                        "another file has a program named ", name, " too");
    }
    files.push_back(archive.file());
    archive.read_extra_files(extra_files);
    checksum = crc32(str(archive.checksum(), " "), checksum);
  }

  Graph read(const std::string& name, const Place& source, const std::set<std::string>& state) {
    part_ = "program " + name;
    Archive& archive = archives_[source.file];
    archive.choose(source.program);
    Graph graph = read_graph(archive, state, is_lenient_);
    for (Weight& weight : graph.weights) weight.file = source.file;
    return graph;
  }

  std::string& part_;

  bool is_lenient_;
  std::deque<Archive> archives_;
  std::map<std::string, Place> sources_;
};

bool have_same_bytes(const Files& files, const Weight& a, const Weight& b) {
  constexpr uint64_t kPieceBytes = 64 << 10;
  for (uint64_t done = 0; done < a.range.size; done += kPieceBytes) {
    at::detail::poll_interrupter();
    const uint64_t count = std::min(kPieceBytes, a.range.size - done);
    if (files[a.file]->read(a.range.offset + done, count) !=
        files[b.file]->read(b.range.offset + done, count)) {
      return false;
    }
  }
  return true;
}

/// Points each weight at the first record with its bytes. Checksums only suggest one.
void merge_equal_weights(std::vector<Graph>& graphs, const Files& files) {
  std::map<std::pair<uint64_t, uint32_t>, const Weight*> firsts;
  std::map<WeightStore::Key, const Weight*> settled;
  for (Graph& graph : graphs) {
    for (Weight& weight : graph.weights) {
      const auto [entry, is_new] = settled.emplace(WeightStore::key_of(weight), &weight);
      const Weight* first =
          firsts.try_emplace({weight.range.size, weight.range.crc}, &weight).first->second;
      if (is_new && first != &weight && weight.has_data() && first->has_data() &&
          have_same_bytes(files, *first, weight))
        entry->second = first;
      if (entry->second->range.size != weight.range.size) continue;
      weight.file = entry->second->file;
      weight.range = entry->second->range;
    }
  }
}

}  // namespace

Package Package::load(const std::string& path, const Options& options) {
  std::error_code ignored;  // opening it as a file tells what is wrong
  if (!std::filesystem::is_directory(path, ignored))
    return unsafe_load(path, Source{path}, options);
  std::vector<Source> sources;
  load_from(path, options, [&](std::string& /*part*/) { sources = programs_in(path); });
  return unsafe_load(path, sources, options);
}

Package Package::load_bytes(ArrayRef<char> bytes, const Options& options) {
  return unsafe_load(kBytesTitle, Source{kBytesTitle, bytes}, options);
}

Package Package::unsafe_load(const std::string& title, ArrayRef<Source> sources,
                             const Options& options) {
  check<ValueError>(!sources.empty(), "a package needs a file");
  Package package;
  load_from(title, options, [&](std::string& part) {
    PackageReader reader(sources, options.only_describes, part);
    std::vector<Graph> graphs = reader.read_graphs();
    merge_equal_weights(graphs, reader.files);
    const auto holdings =
        std::make_shared<Holdings>(graphs, reader.files, reader.checksum, options);
    holdings->extra_files = std::move(reader.extra_files);
    package.names_ = reader.names();
    for (Graph& graph : graphs) {
      package.programs_.push_back(
          Program(std::make_shared<ProgramImpl>(std::move(graph), holdings)));
      part = "program " + package.names_[package.programs_.size() - 1];
      check_device_has_all(package.programs_.back().unsafe_impl());
    }
  });
  return package;
}

const Program& Package::operator[](std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  if (found != names_.end()) return programs_[found - names_.begin()];
  std::string known;
  for (const std::string& other : names_) known += (known.empty() ? "" : ", ") + other;
  fail<ValueError>("the package has no program ", printable(name), "; it has ", known);
}

}  // namespace at::inline mini::runtime
