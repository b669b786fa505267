#include <algorithm>
#include <cctype>
#include <charconv>
#include <exception>
#include <limits>
#include <memory>
#include <utility>

#include <aten_mini/core/pooled_vector.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/expression.h>
#include <aten_mini/runtime/graph/literal.h>

namespace at::inline mini::runtime::detail {
namespace {

/// How tightly Python's operators bind.
enum Level : uint8_t {
  kOr,
  kAnd,
  kNot,
  kComparison,
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kSign,
  kPower,
  kAtom
};

struct Infix {
  std::string_view token;
  Function function;
  Level level;
};

/// A token comes before those that it starts with.
constexpr Infix kInfixes[] = {
    {"or ", Function::Or, kOr},           {"and ", Function::And, kAnd},
    {"<<", Function::LeftShift, kShift},  {">>", Function::RightShift, kShift},
    {"==", Function::Eq, kComparison},    {"!=", Function::Ne, kComparison},
    {"<=", Function::Le, kComparison},    {">=", Function::Ge, kComparison},
    {"<", Function::Lt, kComparison},     {">", Function::Gt, kComparison},
    {"+", Function::Add, kSum},           {"-", Function::Sub, kSum},
    {"**", Function::Pow, kPower},        {"*", Function::Mul, kProduct},
    {"//", Function::FloorDiv, kProduct}, {"/", Function::TrueDiv, kProduct},
    {"%", Function::Mod, kProduct},       {"|", Function::Or, kBitOr},
    {"^", Function::Xor, kBitXor},        {"&", Function::And, kBitAnd},
};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_name(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x80 || std::isalnum(byte) != 0 || c == '_' || c == '.';
}

struct Formatted {
  std::string text;
  Level level;
};

Formatted format_call(Function function, ArrayRef<Formatted> arguments) {
  const Infix* infix = std::find_if(std::begin(kInfixes), std::end(kInfixes),
                                    [&](const Infix& entry) { return entry.function == function; });
  std::string text;
  if (infix == std::end(kInfixes) || infix->level < kSum) {
    for (const Formatted& argument : arguments) text += (text.empty() ? "" : ", ") + argument.text;
    return {str(name_of(function), "(", text, ")"), kAtom};
  }
  for (const Formatted& argument : arguments) {
    const bool is_first = text.empty();
    const bool is_bare = argument.level > infix->level ||
                         (argument.level == infix->level && is_first && function != Function::Pow);
    if (function == Function::Add && !is_first && is_bare && argument.text[0] == '-') {
      text += " - " + argument.text.substr(1);
      continue;
    }
    if (!is_first) text += infix->level == kSum ? str(" ", infix->token, " ") : str(infix->token);
    text += is_bare ? argument.text : str("(", argument.text, ")");
  }
  return {text, infix->level};
}

std::optional<Scalar> find_constant(std::string_view name) {
  if (name == "True" || name == "true") return true;
  if (name == "False" || name == "false") return false;
  if (name == "math.inf" || name == "inf" || name == "oo" || name == "int_oo") {
    return std::numeric_limits<double>::infinity();
  }
  if (name == "math.nan" || name == "nan") return std::numeric_limits<double>::quiet_NaN();
  return std::nullopt;
}

/// A value; or none, for an error or because it is unknown.
struct Partial {
  std::optional<Scalar> value;
  std::exception_ptr error;
};

Partial calculate_partly(Function function, ArrayRef<Partial> arguments) {
  if (function == Function::Where && arguments[0].value) {
    return arguments[arguments[0].value->toBool() ? 1 : 2];
  }
  at::detail::PooledVector<Scalar> numbers;
  numbers.reserve(arguments.size());
  const Partial* lacking = nullptr;
  for (const Partial& argument : arguments) {
    if (!argument.value) {
      if (lacking == nullptr) lacking = &argument;
      continue;
    }
    const bool decides = argument.value->isBoolean() &&
                         function == (argument.value->toBool() ? Function::Or : Function::And);
    if (decides && std::ranges::any_of(arguments, [](const Partial& a) { return !a.value; })) {
      return lacking != nullptr && lacking->error ? *lacking : argument;
    }
    numbers.push_back(*argument.value);
  }
  if (lacking != nullptr) return *lacking;
  try {
    return {calculate(function, numbers), nullptr};
  } catch (const Error&) {
    return {std::nullopt, std::current_exception()};
  }
}

}  // namespace

class Expression::Parser {
 public:
  Parser(std::string_view text, Resolver resolve) : text_(text), rest_(text), resolve_(resolve) {}

  Expression parse() {
    check_limit(text_.size(), kMaxExpressionBytes, "bytes in a size expression");
    conditional();
    if (!rest_.empty()) fail_to_read();
    return std::move(result_);
  }

 private:
  [[noreturn]] void fail_to_read() const {
    fail<NotImplementedError>("cannot read the size expression ", printable(text_));
  }

  bool next_is(std::string_view token) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    return rest_.starts_with(token);
  }
  bool accept(std::string_view token) {
    if (!next_is(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  std::string_view take(size_t count) {
    if (count > rest_.size()) fail_to_read();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  void push(const Expression& part) {
    result_.terms_.insert(result_.terms_.end(), part.terms_.begin(), part.terms_.end());
    check_limit(result_.terms_.size(), 8 * text_.size(), "terms in this size expression");
  }
  void push_call(Function function, size_t count) {
    check_argument_count(function, count);
    if (function == Function::Identity) return;
    result_.terms_.push_back({Term::Kind::Call, function, count, {}});
  }

  /// Reads an expression, which may be `a if condition else b`.
  void conditional() {
    std::vector<Term>& terms = result_.terms_;
    size_t branches = 0;
    for (;; ++branches) {
      const auto start = std::ssize(terms);
      expression(kOr);
      const auto condition = std::ssize(terms);
      if (!accept("if ")) break;
      expression(kOr);
      if (!accept("else ")) fail_to_read();
      std::rotate(terms.begin() + start, terms.begin() + condition, terms.end());
    }
    while (branches-- > 0) push_call(Function::Where, 3);
  }

  /// Reads an operand and the operators after it that bind at least as tightly as `lowest`.
  void expression(int lowest) {
    check_limit(++depth_, kMaxExpressionDepth, "levels in a size expression");
    operand();
    bool has_compared = false;
    for (;;) {
      const Infix* infix = std::find_if(std::begin(kInfixes), std::end(kInfixes),
                                        [&](const Infix& entry) { return next_is(entry.token); });
      if (infix == std::end(kInfixes) || infix->level < lowest) break;
      // A chain such as `a < b < c` is not a comparison of a comparison.
      if (infix->level == kComparison && std::exchange(has_compared, true)) fail_to_read();
      accept(infix->token);
      expression(infix->level == kPower ? kSign : infix->level + 1);
      push_call(infix->function, 2);
    }
    --depth_;
  }

  void operand() {
    if (accept("-")) {
      expression(kSign);
      Term& last = result_.terms_.back();
      if (last.kind != Term::Kind::Constant) return push_call(Function::Neg, 1);
      last.constant = -last.constant;
    } else if (accept("not ")) {
      expression(kNot);
      push_call(Function::Not, 1);
    } else if (accept("(")) {
      conditional();
      if (!accept(")")) fail_to_read();
    } else if (accept("Symbol('")) {
      push(resolve_(take(rest_.find('\''))));
      take(rest_.find(')'));
      take(1);
    } else if (accept("Float('")) {
      push(constant(number().cast<double>()));
      take(rest_.find(')'));
      take(1);
    } else if (next_is("L[")) {
      push(resolve_(path()));
    } else if (!rest_.empty() && is_digit(rest_[0])) {
      push(constant(number()));
    } else {
      name_or_call();
    }
  }

  Scalar number() {
    const char* const begin = std::to_address(rest_.begin());
    const char* const end = begin + rest_.size();
    int64_t integer = 0;
    double real = 0;
    const auto as_integer = std::from_chars(begin, end, integer);
    const auto as_real = std::from_chars(begin, end, real);
    if (as_real.ec != std::errc()) fail_to_read();
    take(static_cast<size_t>(as_real.ptr - begin));
    return as_integer.ec == std::errc() && as_integer.ptr == as_real.ptr ? Scalar(integer) : real;
  }

  /// A name with subscripts, attributes and calls without arguments after it.
  std::string_view path() {
    size_t length = 0;
    while (length < rest_.size()) {
      if (rest_[length] == '[') {
        const size_t subscript = subscript_length(rest_.substr(length));
        if (subscript == 0) fail_to_read();
        length += subscript - 1;
      } else if (rest_.substr(length).starts_with("()")) {
        ++length;
      } else if (!is_in_name(rest_[length])) {
        break;
      }
      ++length;
    }
    return take(length);
  }

  void name_or_call() {
    const std::string_view name =
        take(std::find_if_not(rest_.begin(), rest_.end(), is_in_name) - rest_.begin());
    if (const std::optional<Scalar> value = find_constant(name)) return push(constant(*value));
    if (name.empty()) fail_to_read();
    if (!accept("(")) return push(resolve_(name));
    const size_t start = result_.terms_.size();
    size_t count = 0;
    do {
      conditional();
      ++count;
    } while (accept(","));
    if (!accept(")")) fail_to_read();
    if (name == "IsNonOverlappingAndDenseIndicator") {  // of sizes and strides
      result_.terms_.resize(start);
      return push(unknown());
    }
    const std::optional<Function> function = find_function(name, count);
    if (!function) fail_to_read();
    push_call(*function, count);
  }

  std::string_view text_;
  std::string_view rest_;
  Resolver resolve_;
  size_t depth_ = 0;
  Expression result_;
};

Expression Expression::constant(const Scalar& value) {
  Expression result;
  result.terms_.push_back({Term::Kind::Constant, Function::Identity, 0, value});
  return result;
}

Expression Expression::symbol(size_t index) {
  Expression result;
  result.terms_.push_back({Term::Kind::Symbol, Function::Identity, index, {}});
  return result;
}

Expression Expression::unknown() {
  Expression result;
  result.terms_.push_back({Term::Kind::Unknown, Function::Identity, 0, {}});
  return result;
}

Expression Expression::parse(std::string_view text, Resolver resolve) {
  return Parser(text, resolve).parse();
}

std::optional<size_t> Expression::as_symbol() const {
  if (terms_.size() != 1 || terms_[0].kind != Term::Kind::Symbol) return std::nullopt;
  return terms_[0].operand;
}

at::detail::PooledVector<size_t> Expression::symbols() const {
  at::detail::PooledVector<size_t> found;
  for (const Term& term : terms_) {
    if (term.kind == Term::Kind::Symbol) found.push_back(term.operand);
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Scalar Expression::evaluate(IntArrayRef symbols) const {
  const std::optional<Scalar> value =
      evaluate_partly([&](size_t symbol) { return std::optional(symbols[symbol]); });
  if (!value) fail<NotImplementedError>("a size depends on a layout");
  return *value;
}

std::optional<Scalar> Expression::evaluate_partly(
    at::detail::FunctionRef<std::optional<int64_t>(size_t)> value_of) const {
  if (terms_.size() == 1 && terms_[0].kind == Term::Kind::Constant) return terms_[0].constant;
  if (const std::optional<size_t> symbol = as_symbol()) return value_of(*symbol);
  at::detail::PooledVector<Partial> stack;
  stack.reserve(terms_.size());
  for (const Term& term : terms_) {
    Partial next;
    if (term.kind == Term::Kind::Constant) next.value = term.constant;
    if (term.kind == Term::Kind::Symbol) next.value = value_of(term.operand);
    if (term.kind == Term::Kind::Call) {
      const size_t first = stack.size() - term.operand;
      next = calculate_partly(term.function, ArrayRef<Partial>(stack).slice(first));
      stack.resize(first);
    }
    stack.push_back(std::move(next));
  }
  if (stack.back().error) std::rethrow_exception(stack.back().error);
  return stack.back().value;
}

std::string Expression::format(at::detail::FunctionRef<std::string(size_t)> name) const {
  std::vector<Formatted> stack;
  for (const Term& term : terms_) {
    Formatted value{"?", kAtom};
    if (term.kind == Term::Kind::Constant) value.text = str(term.constant);
    if (term.kind == Term::Kind::Symbol) value.text = name(term.operand);
    if (term.kind == Term::Kind::Call) {
      const size_t first = stack.size() - term.operand;
      value = format_call(term.function, ArrayRef<Formatted>(stack).slice(first));
      value.text = printable(value.text);  // which bounds its length
      stack.resize(first);
    }
    stack.push_back(std::move(value));
  }
  return stack.back().text;
}

}  // namespace at::inline mini::runtime::detail
