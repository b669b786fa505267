#pragma once

#include <aten_mini/runtime/program.h>

namespace at::inline mini::runtime {

namespace detail {
class SessionImpl;
}

/// Is told of each step of a run, on the thread that runs it. An exception ends the run.
class Observer {
 public:
  /// `step` indexes `Report::steps`.
  virtual void before_step(size_t step) = 0;
  virtual void after_step(size_t step) = 0;

 protected:
  ~Observer() = default;
};

/// Runs a Program, on one thread at a time. It owns the arena and the model's mutable buffers.
class AT_API Session {
 public:
  explicit Session(Program program);
  /// Shares the mutable buffers with `partner`, whose program is this one or of the same Package.
  /// Only one of the Sessions that use those buffers may be in use at a time.
  Session(Program program, const Session& partner);
  Session(Session&& other) noexcept;
  Session& operator=(Session&& other) noexcept;
  ~Session();

  /// Takes a tensor, of any strides, for each of `Program::inputs`. The results are new. On CUDA it
  /// queues the run on the current stream, and waits only to copy tensors that are on the CPU.
  std::vector<Tensor> run(TensorList inputs);

  /// Writes the results to `outputs`, by the rules of `out=`, but resizes them silently. After the
  /// first run at a shape, it allocates nothing, unless sizes depend on values.
  void run(TensorList inputs, TensorList outputs);

  /// Gives the mutable buffers the values that they have in the file.
  void reset();

  /// The mutable buffers themselves, in the file's order; in a Package, those of all programs.
  /// Between runs they may be written.
  std::vector<Tensor> state() const;

  /// Copies one tensor to each of `state()`, whose shape and dtype it must have.
  void load_state(TensorList values);

  /// False after an observer or a lack of memory ended a run between two writes to the state. Runs
  /// are then refused, until `reset` or `load_state`.
  bool is_state_whole() const;

  /// Null for none. It must outlive the runs that it observes.
  void set_observer(Observer* observer);

  /// The plan of the last run.
  Report report() const;

  // For the Python module, and not part of the stable interface.

  /// Whether a run on inputs like these has been seen to take only microseconds.
  bool unsafe_is_brief(TensorList inputs);
  /// The working memory that it holds between runs.
  size_t unsafe_held_bytes() const;

 private:
  std::unique_ptr<detail::SessionImpl> impl_;
};

}  // namespace at::inline mini::runtime
