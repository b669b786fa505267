#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <iterator>
#include <memory>
#include <string>

#include <aten_mini/c_api.h>

namespace {

constexpr const char* kCircle = ATEN_MINI_SOURCE_DIR "/examples/circle.pt2";
constexpr const char* kCounter = ATEN_MINI_SOURCE_DIR "/tests/cpp/runtime/counter.pt2";

using Model = std::unique_ptr<aten_mini_model, decltype(&aten_mini_model_free)>;

testing::AssertionResult ok(aten_mini_status status) {
  if (status == ATEN_MINI_OK) return testing::AssertionSuccess();
  return testing::AssertionFailure() << aten_mini_last_error();
}

testing::AssertionResult refused(aten_mini_status status, aten_mini_status wanted,
                                 const char* words) {
  if (status == wanted && std::string(aten_mini_last_error()).find(words) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << status << ": " << aten_mini_last_error();
}

testing::AssertionResult invalid(aten_mini_status status, const char* words) {
  return refused(status, ATEN_MINI_INVALID_ARGUMENT, words);
}

Model load(const char* path, const aten_mini_options* options = nullptr) {
  aten_mini_model* model = nullptr;
  EXPECT_TRUE(ok(aten_mini_load(path, options, &model)));
  return {model, aten_mini_model_free};
}

aten_mini_status set_floats(const Model& model, int32_t list, float* data,
                            std::vector<int64_t> shape, int32_t order = ATEN_MINI_ROW_MAJOR) {
  return aten_mini_set_array(model.get(), list, 0, data, ATEN_MINI_FLOAT32,
                             static_cast<int32_t>(shape.size()), shape.data(), order);
}

std::vector<float> first_of(const Model& model, int32_t list) {
  aten_mini_tensor tensor = {};
  EXPECT_TRUE(ok(aten_mini_get(model.get(), list, 0, &tensor)));
  if (tensor.data == nullptr) return {};
  const auto* data = static_cast<const float*>(tensor.data);
  return {data, data + (tensor.rank > 0 ? tensor.shape[0] : 1)};
}

std::vector<bool> verdicts(const std::vector<float>& chances) {
  std::vector<bool> result(chances.size());
  for (size_t i = 0; i < chances.size(); ++i) result[i] = chances[i] > 0.5F;
  return result;
}

TEST(CApi, DescribesAModel) {
  EXPECT_EQ(aten_mini_api_version(), ATEN_MINI_API_VERSION);
  EXPECT_NE(std::string(aten_mini_version()).find('.'), std::string::npos);
  const Model model = load(kCircle);
  int32_t count = 0;
  int32_t dtype = 0;
  int32_t rank = 0;
  const char* name = nullptr;
  ASSERT_TRUE(ok(aten_mini_count(model.get(), ATEN_MINI_INPUT, &count)));
  ASSERT_TRUE(ok(aten_mini_port(model.get(), ATEN_MINI_INPUT, 0, &name, &dtype, &rank)));
  EXPECT_EQ(std::tuple(count, std::string(name), dtype, rank),
            std::tuple(1, "points", ATEN_MINI_FLOAT32, 2));
  int64_t least = 0;
  int64_t most = 0;
  ASSERT_TRUE(ok(aten_mini_port_size(model.get(), ATEN_MINI_INPUT, 0, 1, &least, &most)));
  EXPECT_EQ(std::pair(least, most), std::pair(int64_t{2}, int64_t{2}));

  float points[10] = {};
  ASSERT_TRUE(ok(set_floats(model, ATEN_MINI_INPUT, points, {5, 2})));
  int64_t value = 0;
  ASSERT_TRUE(ok(aten_mini_output_shape(model.get(), 0, &value)));
  EXPECT_EQ(value, 5);
  ASSERT_TRUE(ok(aten_mini_describe(model.get(), "flops", &value)));
  EXPECT_GE(value, 2 * 5 * (2 * 16 + 16));
}

TEST(CApi, ReadsAndWritesTheCallersMemoryInAnyLayout) {
  const Model model = load(kCircle);
  float columns[] = {0, 3, 0.5F, 0, 0, 0.5F};
  ASSERT_TRUE(ok(set_floats(model, ATEN_MINI_INPUT, columns, {3, 2}, ATEN_MINI_COLUMN_MAJOR)));
  ASSERT_TRUE(ok(aten_mini_run(model.get())));
  EXPECT_EQ(verdicts(first_of(model, ATEN_MINI_OUTPUT)), std::vector({true, false, true}));

  std::array<float, 6> spaced = {7, 7, 7, 7, 7, 7};
  const int64_t size = 3;
  const int64_t stride = 2;
  const aten_mini_tensor odd_ones = {spaced.data(), 1, 0, 1, 2, 32, 1, &size, &stride, 4};
  ASSERT_TRUE(ok(aten_mini_set(model.get(), ATEN_MINI_OUTPUT, 0, &odd_ones)));
  columns[0] = 3;
  ASSERT_TRUE(ok(aten_mini_run(model.get())));
  EXPECT_EQ(verdicts({spaced[1], spaced[3], spaced[5]}), std::vector({false, false, true}));
  EXPECT_EQ(spaced[0] + spaced[2] + spaced[4], 21);

  // The caller's output is neither overrun nor partly filled.
  for (const int64_t rows : {2, 4}) {
    float more[8] = {};
    ASSERT_TRUE(ok(set_floats(model, ATEN_MINI_INPUT, more, {rows, 2})));
    EXPECT_NE(aten_mini_run(model.get()), ATEN_MINI_OK);
  }
  ASSERT_TRUE(ok(set_floats(model, ATEN_MINI_INPUT, columns, {1, 2})));
  ASSERT_TRUE(ok(aten_mini_set(model.get(), ATEN_MINI_OUTPUT, 0, nullptr)));
  ASSERT_TRUE(ok(aten_mini_run(model.get())));
  EXPECT_EQ(first_of(model, ATEN_MINI_OUTPUT).size(), 1U);
}

TEST(CApi, EachCopyHasItsOwnStateAndAPackagesModelsShareOne) {
  std::ifstream file(kCounter, std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(file), {});
  aten_mini_package* package = nullptr;
  ASSERT_TRUE(ok(aten_mini_load_package_bytes(bytes.data(), bytes.size(), nullptr, &package)));
  bytes.assign(bytes.size(), 'x');
  const char* name = nullptr;
  ASSERT_TRUE(ok(aten_mini_package_name(package, 0, &name)));
  aten_mini_model* handles[3] = {};
  ASSERT_TRUE(ok(aten_mini_package_model(package, name, &handles[0])));
  ASSERT_TRUE(ok(aten_mini_package_model(package, name, &handles[1])));
  ASSERT_TRUE(ok(aten_mini_model_copy(handles[0], &handles[2])));
  aten_mini_package_free(package);
  const Model model(handles[0], aten_mini_model_free);
  const Model partner(handles[1], aten_mini_model_free);
  const Model copy(handles[2], aten_mini_model_free);

  const std::vector<float> start = first_of(model, ATEN_MINI_STATE);
  std::vector<float> tens(start.size(), 10);
  std::vector<float> ones(start.size(), 1);
  ASSERT_TRUE(ok(set_floats(model, ATEN_MINI_STATE, tens.data(), {std::ssize(tens)})));
  ASSERT_TRUE(ok(set_floats(model, ATEN_MINI_INPUT, ones.data(), {std::ssize(ones)})));
  ASSERT_TRUE(ok(aten_mini_run(model.get())));
  EXPECT_EQ(first_of(partner, ATEN_MINI_STATE), std::vector<float>(start.size(), 11));
  EXPECT_EQ(first_of(copy, ATEN_MINI_STATE), start);
  ASSERT_TRUE(ok(aten_mini_reset(partner.get())));
  EXPECT_EQ(first_of(model, ATEN_MINI_STATE), start);
}

TEST(CApi, TakesOptions) {
  aten_mini_options* options = nullptr;
  ASSERT_TRUE(ok(aten_mini_options_new(&options)));
  EXPECT_TRUE(invalid(aten_mini_options_set(options, "thread", "1"), "no option 'thread'"));
  EXPECT_TRUE(invalid(aten_mini_options_set(options, "threads", "2x"), "whole number"));
  ASSERT_TRUE(ok(aten_mini_options_set(options, "threads", "1")));
  EXPECT_NE(load(kCircle, options), nullptr);
  ASSERT_TRUE(ok(aten_mini_options_set(options, "precision", "int3")));
  aten_mini_model* model = nullptr;
  EXPECT_TRUE(invalid(aten_mini_load(kCircle, options, &model), "int3"));
  EXPECT_TRUE(invalid(aten_mini_run(reinterpret_cast<aten_mini_model*>(options)), "no handle"));
  EXPECT_EQ(model, nullptr);
  aten_mini_options_free(options);
}

TEST(CApi, ANullIsAnError) {
  const Model owner = load(kCircle);
  aten_mini_model* model = owner.get();
  aten_mini_model* result = nullptr;
  aten_mini_package* package = nullptr;
  int32_t number = 0;
  int64_t sizes[] = {1, 2};
  const char* text = nullptr;
  const aten_mini_status statuses[] = {
      aten_mini_options_new(nullptr),
      aten_mini_options_set(nullptr, "threads", "1"),
      aten_mini_load(nullptr, nullptr, &result),
      aten_mini_load(kCircle, nullptr, nullptr),
      aten_mini_load_bytes(nullptr, 9, nullptr, &result),
      aten_mini_model_copy(nullptr, &result),
      aten_mini_load_package(nullptr, nullptr, &package),
      aten_mini_package_copy(nullptr, &package),
      aten_mini_package_count(nullptr, &number),
      aten_mini_package_name(nullptr, 0, &text),
      aten_mini_package_model(nullptr, "model", &result),
      aten_mini_count(model, ATEN_MINI_INPUT, nullptr),
      aten_mini_port(model, ATEN_MINI_INPUT, 0, &text, nullptr, &number),
      aten_mini_port_size(model, ATEN_MINI_INPUT, 0, 0, sizes, nullptr),
      aten_mini_extra_file(model, nullptr, &text, nullptr),
      aten_mini_set(model, ATEN_MINI_INPUT, 0, nullptr),
      aten_mini_set_array(model, ATEN_MINI_INPUT, 0, nullptr, ATEN_MINI_FLOAT32, 2, sizes, 0),
      aten_mini_set_array(model, ATEN_MINI_INPUT, 0, sizes, ATEN_MINI_FLOAT32, 2, nullptr, 0),
      aten_mini_run(nullptr),
      aten_mini_get(nullptr, ATEN_MINI_INPUT, 0, nullptr),
      aten_mini_reset(nullptr),
      aten_mini_output_shape(nullptr, 0, sizes),
      aten_mini_describe(nullptr, "flops", sizes)};
  for (size_t i = 0; i < std::size(statuses); ++i)
    EXPECT_EQ(statuses[i], ATEN_MINI_INVALID_ARGUMENT) << i;
  EXPECT_TRUE(result == nullptr && package == nullptr && text == nullptr && sizes[0] == 1);
  aten_mini_model_free(nullptr);
}

TEST(CApi, AWrongArgumentIsNamed) {
  const Model model = load(kCircle);
  float data[8] = {};
  const int64_t shape[] = {1, 2};
  aten_mini_tensor tensor = {};
  aten_mini_model* other = nullptr;
  EXPECT_TRUE(
      refused(aten_mini_load("/nowhere.pt2", nullptr, &other), ATEN_MINI_FAILED, "nowhere"));
  EXPECT_TRUE(invalid(aten_mini_load_bytes(data, sizeof data, nullptr, &other), "zip"));
  EXPECT_TRUE(invalid(aten_mini_run(model.get()), "points has not been set"));
  EXPECT_TRUE(invalid(aten_mini_get(model.get(), ATEN_MINI_OUTPUT, 0, &tensor), "run the model"));
  EXPECT_TRUE(invalid(aten_mini_get(model.get(), 3, 0, &tensor), "list must be"));
  EXPECT_TRUE(refused(aten_mini_get(model.get(), 0, -1, &tensor), ATEN_MINI_OUT_OF_RANGE, "-1"));
  EXPECT_TRUE(invalid(set_floats(model, ATEN_MINI_INPUT, data, {2}), "2 dimensions"));
  EXPECT_TRUE(invalid(set_floats(model, ATEN_MINI_INPUT, data, {-1, 2}), "cannot have shape"));
  EXPECT_TRUE(invalid(set_floats(model, ATEN_MINI_INPUT, data, {1, 2}, 2), "order"));
  EXPECT_NE(set_floats(model, ATEN_MINI_INPUT, data, {INT64_MAX, 2}), ATEN_MINI_OK);
  EXPECT_TRUE(
      invalid(aten_mini_set_array(model.get(), 0, 0, data, ATEN_MINI_INT32, 2, shape, 0), "dtype"));
  tensor = {data, 1, 0, 2, 2, 32, 1, shape, nullptr, 1};
  EXPECT_TRUE(invalid(aten_mini_set(model.get(), ATEN_MINI_INPUT, 0, &tensor), "not aligned"));
  ASSERT_TRUE(ok(set_floats(model, ATEN_MINI_INPUT, data, {2, 3})));
  EXPECT_NE(aten_mini_run(model.get()), ATEN_MINI_OK);
}

}  // namespace
