#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/decode.h>

namespace at::inline mini::runtime::detail {
namespace {

constexpr int64_t kStridedLayout = 7;

/// Undefined for one that we lack.
ScalarType find_dtype(int64_t code) {
  for (int i = 0; i < kNumScalarTypes; ++i) {
    if (at::detail::kDtypeRows[i].exported_as == code) return static_cast<ScalarType>(i);
  }
  return ScalarType::Undefined;
}

MemoryFormat decode_memory_format(int64_t code) {
  constexpr MemoryFormat kByCode[] = {MemoryFormat::Contiguous, MemoryFormat::ChannelsLast,
                                      MemoryFormat::ChannelsLast3d, MemoryFormat::Preserve};
  check_intact(code >= 1 && code <= 4, "there is no memory format ", code);
  return kByCode[code - 1];
}

bool has_example(const Json& sym_int) {
  if (sym_int.choice().key() == "as_int") return true;
  const Json* hint = sym_int.choice().find("hint");
  return hint != nullptr && hint->choice().kind() != Json::Kind::LargeInteger;
}

/// The value of a `SymInt` if every symbol were of one size that is neither 0 nor 1.
int64_t make_up(const Json& sym_int) {
  const Json& choice = sym_int.choice();
  if (choice.key() == "as_int") return choice.integer();
  constexpr int64_t kStandIn = 8;
  const std::string_view text = choice["expr_str"].text();
  try {
    const auto stand_in = [](std::string_view) { return Expression::constant(kStandIn); };
    const int64_t value = Expression::parse(text, stand_in).evaluate({}).toLong();
    return value > 0 ? value : kStandIn;
  } catch (const Error&) {
    // The nodes compute such a size; this value only hints at the order of strides.
    return kStandIn;
  }
}

std::vector<int64_t> decode_list(const Json& list, int64_t (*decode)(const Json&)) {
  check_intact(list.size() <= kMaxDims, "a tensor has ", list.size(), " dimensions");
  std::vector<int64_t> values;
  for (const Json& item : list) values.push_back(decode(item));
  return values;
}

}  // namespace

JsonIndex index_members(const Json& object) {
  JsonIndex index(object.size());
  for (const Json& member : object) index.insert_or_assign(member.key(), &member);
  return index;
}

ScalarType decode_dtype(const Json& code) {
  const int64_t number = code.integer();
  const ScalarType dtype = find_dtype(number);
  if (dtype != ScalarType::Undefined) return dtype;
  check<NotImplementedError>(number != 9, "the dtype complex32");
  check<NotImplementedError>(number < 29 || number > 33, "a float8 dtype");
  check<NotImplementedError>(number != 28 && number != 34 && number != 35,
                             "an unsigned dtype wider than uint8");
  fail<NotImplementedError>("the dtype with code ", number);
}

IValue decode_constant(const Json& choice) {
  const std::string_view tag = choice.key();
  if (tag == "as_none") return {};
  if (tag == "as_float" || (tag == "as_int" && choice.kind() == Json::Kind::LargeInteger)) {
    return choice.real();
  }
  if (tag == "as_int") return choice.integer();
  if (tag == "as_complex")
    return Scalar(Complex<double>(choice["real"].real(), choice["imag"].real()));
  if (tag == "as_bool") return choice.boolean();
  if (tag == "as_string" || tag == "as_operator") return choice.text();
  if (tag == "as_scalar_type") return decode_dtype(choice);
  if (tag == "as_memory_format") return decode_memory_format(choice.integer());
  if (tag == "as_layout") {
    check<NotImplementedError>(choice.integer() == kStridedLayout, "a sparse layout");
    return kStrided;
  }
  fail<NotImplementedError>("an argument of the kind ", printable(tag));
}

Literal decode_literal(const Json& choice) {
  if (choice.key() == "as_int" && choice.kind() == Json::Kind::LargeInteger) {
    return read_literal(choice);
  }
  return {Literal::Kind::Plain, decode_constant(choice), {}};
}

int64_t decode_example(const Json& sym_int) {
  if (!has_example(sym_int)) return make_up(sym_int);
  const Json& choice = sym_int.choice();
  return (choice.key() == "as_int" ? choice : choice["hint"].choice()).integer();
}

Recorded decode_recorded(const Json& meta) {
  check<NotImplementedError>(meta["layout"].integer() == kStridedLayout, "a sparse layout");
  // Sizes and strides must fit together, so either all are the example's or all are made up.
  auto decode = decode_example;
  for (const Json& size : meta["sizes"]) {
    if (!has_example(size)) decode = make_up;
  }
  Recorded recorded;
  recorded.dtype = find_dtype(meta["dtype"].integer());
  recorded.sizes = decode_list(meta["sizes"], decode);
  recorded.strides = decode_list(meta["strides"], decode);
  recorded.offset = decode(meta["storage_offset"]);
  const Json& device = meta["device"];
  recorded.device = device["type"].text();
  if (const Json* index = device.find("index"); index != nullptr && index->integer() != 0) {
    recorded.device += str(":", index->integer());
  }
  for (const Json* list : {&meta["sizes"], &meta["strides"]}) {
    for (const Json& item : *list) recorded.is_dynamic |= item.choice().key() != "as_int";
  }
  bool is_valid = recorded.sizes.size() == recorded.strides.size() && recorded.offset >= 0;
  for (size_t d = 0; is_valid && d < recorded.sizes.size(); ++d) {
    is_valid = recorded.sizes[d] >= 0 && recorded.strides[d] >= 0;
  }
  check_intact(is_valid, "no tensor has shape ", recorded.sizes, ", strides ", recorded.strides,
               " and offset ", recorded.offset);
  return recorded;
}

}  // namespace at::inline mini::runtime::detail
