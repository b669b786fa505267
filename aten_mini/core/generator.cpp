#include <sys/random.h>

#include <cstring>
#include <mutex>

#include <aten_mini/core/check.h>
#include <aten_mini/core/generator.h>
#include <aten_mini/core/philox.h>

namespace at::inline mini {
namespace {

/// The stored form of a generator, little-endian. A later version must still read this one.
struct StoredState {
  char tag[4] = {'A', 'M', 'P', 'X'};
  uint32_t version = 1;
  Philox stream = {};
};
static_assert(sizeof(StoredState) == 24 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

/// One lock for all generators, each of which holds it for two words' worth of work. It is taken
/// around `fork`, so that a child never inherits it locked.
std::mutex& stream_mutex() {
  static constinit std::mutex mutex;
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return mutex;
}

class PhiloxGenerator final : public GeneratorImpl {
 public:
  explicit PhiloxGenerator(uint64_t seed) : GeneratorImpl(false), stream_{seed, 0} {}

  void set_current_seed(uint64_t seed) override { store({seed, 0}); }
  uint64_t current_seed() const override { return load().seed; }

  std::vector<uint8_t> get_state() const override {
    const StoredState stored = {.stream = load()};
    const auto* bytes = reinterpret_cast<const uint8_t*>(&stored);
    return {bytes, bytes + sizeof(stored)};
  }

  void set_state(ArrayRef<uint8_t> state) override {
    const StoredState expected;
    StoredState stored;
    check(state.size() >= 8 && std::memcmp(state.data(), expected.tag, sizeof(expected.tag)) == 0,
          "set_state: these ", state.size(), " bytes are no state of an aten_mini generator");
    std::memcpy(&stored.version, state.data() + sizeof(stored.tag), sizeof(stored.version));
    check(stored.version == expected.version, "set_state: the state has format version ",
          stored.version, ", and this release reads version ", expected.version);
    check(state.size() == sizeof(stored), "set_state: the state must have ", sizeof(stored),
          " bytes, got ", state.size());
    std::memcpy(&stored, state.data(), sizeof(stored));
    store(stored.stream);
  }

  Philox reserve(uint64_t blocks) {
    const std::lock_guard lock(stream_mutex());
    return {stream_.seed, std::exchange(stream_.offset, stream_.offset + blocks)};
  }

 private:
  Philox load() const {
    const std::lock_guard lock(stream_mutex());
    return stream_;
  }
  void store(Philox stream) {
    const std::lock_guard lock(stream_mutex());
    stream_ = stream;
  }

  Philox stream_;
};

uint64_t system_seed() {
  uint64_t seed = 0;
  check(getentropy(&seed, sizeof(seed)) == 0, "the operating system gave no random seed");
  return seed;
}

}  // namespace

GeneratorImpl::~GeneratorImpl() = default;

std::vector<uint8_t> GeneratorImpl::get_state() const {
  fail<NotImplementedError>("get_state: this type of generator cannot save its state");
}

void GeneratorImpl::set_state(ArrayRef<uint8_t> /*state*/) {
  fail<NotImplementedError>("set_state: this type of generator cannot restore its state");
}

GeneratorImpl& Generator::impl() const {
  check(defined(), "the generator is undefined");
  return *impl_;
}

uint64_t Generator::seed() const {
  const uint64_t seed = system_seed();
  set_current_seed(seed);
  return seed;
}

Generator make_generator(uint64_t seed) { return Generator(new PhiloxGenerator(seed)); }

const Generator& default_generator() {
  // Never destroyed, so that it serves static destructors too.
  static const auto* const generator = new Generator(make_generator(system_seed()));
  return *generator;
}

Philox reserve_blocks(GeneratorImpl& generator, uint64_t blocks) {
  auto* philox = dynamic_cast<PhiloxGenerator*>(&generator);
  check<NotImplementedError>(philox != nullptr, "a custom generator serves only the CPU");
  return philox->reserve(blocks);
}

}  // namespace at::inline mini
