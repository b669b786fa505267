#pragma once

#include <mutex>
#include <sstream>

#include <aten_mini/dispatch/registration.h>
#include <aten_mini/ops/distributions.h>
#include <aten_mini/ops/random_operator.h>

// Generators with an engine of the caller's own:
//
//     using Twister = at::CustomGenerator<std::mt19937_64>;
//     const at::Registration registration = at::register_generators<Twister>();
//     at::Tensor x = at::randn({3}, at::make_generator<Twister>(42));

namespace at::inline mini {

/// A generator with the CustomGenerator key, around an engine in the style of <random>: one that is
/// made from a seed and gives 32 or 64 bits a call. Its state can be saved if the engine can be
/// written to a stream and read back.
template <class Engine>
class CustomGenerator : public GeneratorImpl {
 public:
  explicit CustomGenerator(uint64_t seed = kDefaultSeed)
      : GeneratorImpl(/*is_custom=*/true), engine_(seed), seed_(seed) {}

  /// Calls `use(engine)` while no other thread can.
  template <class F>
  decltype(auto) with_engine(F use) {
    const std::lock_guard lock(mutex_);
    return use(engine_);
  }

  void set_current_seed(uint64_t seed) override {
    const std::lock_guard lock(mutex_);
    engine_ = Engine(seed);
    seed_ = seed;
  }
  uint64_t current_seed() const override {
    const std::lock_guard lock(mutex_);
    return seed_;
  }

  std::vector<uint8_t> get_state() const override {
    if constexpr (kIsStreamable) {
      const std::lock_guard lock(mutex_);
      std::ostringstream text;
      text << kStateVersion << ' ' << seed_ << ' ' << engine_;
      const std::string bytes = text.str();
      return {bytes.begin(), bytes.end()};
    }
    return GeneratorImpl::get_state();
  }

  void set_state(ArrayRef<uint8_t> state) override {
    if constexpr (kIsStreamable) {
      std::istringstream text(std::string(state.begin(), state.end()));
      int version = 0;
      uint64_t seed = 0;
      Engine engine(0);
      text >> version >> seed >> std::ws >> engine;
      check(version == kStateVersion && !text.fail(), "set_state: these ", state.size(),
            " bytes are no state of this type of generator");
      const std::lock_guard lock(mutex_);
      engine_ = std::move(engine);
      seed_ = seed;
    } else {
      GeneratorImpl::set_state(state);
    }
  }

 private:
  static constexpr int kStateVersion = 1;
  static constexpr bool kIsStreamable = requires(std::iostream& stream, Engine& engine) {
    stream << engine;
    stream >> engine;
  };

  mutable std::mutex mutex_;
  Engine engine_;
  uint64_t seed_;
};

namespace detail {

template <class Engine>
class EngineWords final : public SequentialWords {
 public:
  explicit EngineWords(Engine& engine) : engine_(engine) {}

  void draw(uint32_t* words, int64_t count) override {
    distribution::draw_words(engine_, words, count);
  }

 private:
  // No caller ever holds this generator.
  void set_current_seed(uint64_t /*seed*/) override {}
  uint64_t current_seed() const override { return 0; }

  Engine& engine_;
};

/// If `argument` is an Impl, passes the call on to its device, with the engine's words in its
/// place.
template <class Impl>
bool call_with_engine(const Operator& op, Stack& stack, IValue& argument) {
  const Generator generator = *argument.get_if<Generator>();
  auto* impl = dynamic_cast<Impl*>(&generator.impl());
  if (impl == nullptr) return false;
  impl->with_engine([&]<class Engine>(Engine& engine) {
    argument = make_generator<EngineWords<Engine>>(engine);
    op.redispatch_boxed(stack);
  });
  return true;
}

}  // namespace detail

/// Makes every form of every random operator take generators of these types, each a CustomGenerator
/// or derived from one. It registers the boxed fallback of their key, of which there is one; a
/// kernel registered for a single operator still comes first.
template <class... Impls>
[[nodiscard]] Registration register_generators(SourceLocation where = SourceLocation::current()) {
  const auto fallback = [](const Operator& op, Stack& stack) {
    for (IValue& argument : stack) {
      const auto* generator = argument.get_if<Generator>();
      if (generator == nullptr || !generator->is_custom()) continue;
      if ((detail::call_with_engine<Impls>(op, stack, argument) || ...)) return;
    }
    fail<NotImplementedError>("the generator is of a type that register_generators was not given");
  };
  return register_fallback(DispatchKey::CustomGenerator, fallback, where);
}

}  // namespace at::inline mini
