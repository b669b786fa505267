#include <bit>
#include <unordered_map>

#include <aten_mini/core/error.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/pickle.h>
#include <aten_mini/runtime/archive/printable.h>

namespace at::inline mini::runtime::detail {
namespace {

class PickleMachine {
 public:
  using Id = Pickle::Id;
  using Kind = Pickle::Kind;

  struct EndOfBytes {};

  explicit PickleMachine(std::string_view bytes) : rest(bytes) {
    pickle_.values.emplace_back();  // the one None
  }

  Pickle run() {
    while (true) {
      const auto code = static_cast<uint8_t>(take(1)[0]);
      if (code == '.') break;
      if (!makes_atom(code) && !makes_container(code) && !makes_object(code) &&
          !keeps_books(code)) {
        fail<ValueError>("the pickle has the instruction ", code,
                         ", which is not read. Save it with pickle_protocol=2 or later");
      }
      check_limit(stack_.size() + marks_.size(), kMaxPickleValues, "values in a pickle");
    }
    pickle_.root = pop();
    return std::move(pickle_);
  }

  std::string_view rest;

 private:
  std::string_view take(uint64_t count) {
    if (count > rest.size()) throw EndOfBytes();  // NOLINT(bugprone-std-exception-baseclass)
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }

  uint64_t number(size_t width) {
    const std::string_view taken = take(width);
    uint64_t value = 0;
    for (size_t i = width; i-- > 0;) value = value << 8U | static_cast<uint8_t>(taken[i]);
    return value;
  }

  std::string_view line() {
    const std::string_view text = take(rest.find('\n'));
    take(1);
    return text;
  }

  Pickle::Value& push(Kind kind) {
    check_limit(pickle_.values.size(), kMaxPickleValues, "values in a pickle");
    stack_.push_back(static_cast<Id>(pickle_.values.size()));
    return pickle_.values.emplace_back(Pickle::Value{.kind = kind, .integer = 0});
  }

  void push(Kind kind, std::vector<Id> items) { push(kind).items = std::move(items); }
  void push_text(Kind kind, size_t width) { push(kind).text = take(number(width)); }

  void push_signed(uint64_t width) {
    if (width > 8) {
      push(Kind::LargeInteger).text = take(width);
      return;
    }
    const uint64_t unused = (64 - 8 * width) % 64;
    push(Kind::Integer).integer = static_cast<int64_t>(number(width) << unused) >> unused;
  }

  std::vector<Id> pop(size_t count) {
    check_intact(count <= stack_.size() - (marks_.empty() ? 0 : marks_.back()),
                 "its pickle takes more values than it made");
    std::vector<Id> items(stack_.end() - static_cast<int64_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  Id pop() { return pop(1)[0]; }

  Id top() { return stack_.emplace_back(pop()); }

  std::vector<Id> pop_marked() {
    check_intact(!marks_.empty(), "its pickle ends a list that it did not begin");
    std::vector<Id> items = pop(stack_.size() - marks_.back());
    marks_.pop_back();
    return items;
  }

  /// Adds to the container that is on top. Keys and values may also be set in an object.
  void extend(Kind kind, const std::vector<Id>& items) {
    Pickle::Value& target = pickle_.values[top()];
    if (target.kind == Kind::Call && kind != Kind::Dict) {
      fail<NotImplementedError>("the pickle fills an object of ",
                                printable(pickle_[target.items[0]].text),
                                ", which is not plain data");
    }
    check_intact((target.kind == kind || target.kind == Kind::Call) &&
                     (kind != Kind::Dict || items.size() % 2 == 0),
                 "its pickle adds items to what cannot take them");
    target.items.insert(target.items.end(), items.begin(), items.end());
    item_count_ += items.size();
    check_limit(item_count_, 2 * kMaxPickleValues, "items in a pickle");
  }

  bool makes_atom(uint8_t code) {
    switch (code) {
      case 'N': stack_.push_back(0); break;
      case 0x88:
      case 0x89: push(Kind::Bool).integer = code == 0x88 ? 1 : 0; break;
      case 'K':
      case 'M':
        push(Kind::Integer).integer = static_cast<int64_t>(number(code == 'K' ? 1 : 2));
        break;
      case 'J': push_signed(4); break;
      case 0x8a: push_signed(number(1)); break;
      case 0x8b: push_signed(number(4)); break;
      case 'G': push(Kind::Real).real = std::bit_cast<double>(__builtin_bswap64(number(8))); break;
      case 'U':  // these two are the strings of Python 2
      case 0x8c: push_text(Kind::Text, 1); break;
      case 'T':
      case 'X': push_text(Kind::Text, 4); break;
      case 0x8d: push_text(Kind::Text, 8); break;
      case 'C': push_text(Kind::Bytes, 1); break;
      case 'B': push_text(Kind::Bytes, 4); break;
      case 0x8e: push_text(Kind::Bytes, 8); break;
      case 0x96: push_text(Kind::ByteArray, 8); break;
      default: return false;
    }
    return true;
  }

  bool makes_container(uint8_t code) {
    switch (code) {
      case ')': push(Kind::Tuple); break;
      case 0x85:
      case 0x86:
      case 0x87: push(Kind::Tuple, pop(code - 0x84)); break;
      case 't': push(Kind::Tuple, pop_marked()); break;
      case ']': push(Kind::List); break;
      case 'a': extend(Kind::List, pop(1)); break;
      case 'e': extend(Kind::List, pop_marked()); break;
      case '}': push(Kind::Dict); break;
      case 's': extend(Kind::Dict, pop(2)); break;
      case 'u': extend(Kind::Dict, pop_marked()); break;
      case 0x8f: push(Kind::Set); break;
      case 0x90: extend(Kind::Set, pop_marked()); break;
      case 0x91: push(Kind::FrozenSet, pop_marked()); break;
      default: return false;
    }
    return true;
  }

  bool makes_object(uint8_t code) {
    switch (code) {
      case 'c': {
        const std::string_view module = line();
        push_name(module, line());
        break;
      }
      case 0x93: {
        const std::vector<Id> parts = pop(2);
        push_name(pickle_[parts[0]].text, pickle_[parts[1]].text);
        break;
      }
      case 0x92: pop(); [[fallthrough]];  // no class that is read takes keywords
      case 0x81:
      case 'R': {
        const std::vector<Id> parts = pop(2);
        // The old format of checkpoints keeps the class of a module outside.
        const Kind called = pickle_[parts[0]].kind;
        check_intact((called == Kind::Name || called == Kind::Outside) &&
                         pickle_[parts[1]].kind == Kind::Tuple,
                     "its pickle calls what has no name");
        push(Kind::Call, {parts[0], parts[1], 0});
        break;
      }
      case 'b': {
        const Id state = pop();
        Pickle::Value& target = pickle_.values[top()];
        check_intact(target.kind == Kind::Call, "its pickle gives a state to what is no object");
        target.items[2] = state;
        break;
      }
      case 'Q': push(Kind::Outside, pop(1)); break;
      default: return false;
    }
    return true;
  }

  void push_name(std::string_view module, std::string_view name) {
    check_limit(module.size() + name.size(), kMaxPickledNameBytes, "bytes in the name of a class");
    std::string text = str(module == "__builtin__" ? "builtins" : module, ".", name);
    push(Kind::Name).text = std::move(text);
  }

  bool keeps_books(uint8_t code) {
    switch (code) {
      case 0x80: {
        const uint64_t protocol = number(1);
        check<ValueError>(protocol <= 5, "expected pickle protocol 2 to 5, got ", protocol);
        break;
      }
      case 0x95: take(8); break;  // the length of a frame
      case '(': marks_.push_back(stack_.size()); break;
      case '0': pop(); break;
      case '1': pop_marked(); break;
      case 'q': remember(number(1)); break;
      case 'r': remember(number(4)); break;
      case 0x94: remember(memo_.size()); break;
      case 'h':
      case 'j': {
        const auto found = memo_.find(number(code == 'h' ? 1 : 4));
        check_intact(found != memo_.end(), "its pickle refers to a value that it did not keep");
        stack_.push_back(found->second);
        break;
      }
      default: return false;
    }
    return true;
  }

  void remember(uint64_t key) {
    check_limit(key, kMaxPickleValues, "values in a pickle");
    memo_[key] = top();
  }

  Pickle pickle_;
  std::vector<Id> stack_;
  std::vector<size_t> marks_;
  std::unordered_map<uint64_t, Id> memo_;
  size_t item_count_ = 0;
};

}  // namespace

std::optional<Pickle> Pickle::read(std::string_view& bytes) try {
  PickleMachine machine(bytes);
  Pickle pickle = machine.run();
  bytes = machine.rest;
  return pickle;
} catch (const PickleMachine::EndOfBytes&) {
  return std::nullopt;
}

}  // namespace at::inline mini::runtime::detail
