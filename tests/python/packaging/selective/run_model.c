/* run_model.cpp, through the C interface. */

#include <stdio.h>
#include <stdlib.h>

#include <aten_mini/c_api.h>

int main(int argc, char** argv) {
  float row[1024];
  const int64_t shape[2] = {1, argc - 2};
  for (int i = 2; i < argc; ++i) row[i - 2] = strtof(argv[i], NULL);
  aten_mini_model* model = NULL;
  aten_mini_tensor result;
  if (aten_mini_load(argv[1], NULL, &model) ||
      aten_mini_set_array(model, ATEN_MINI_INPUT, 0, row, ATEN_MINI_FLOAT32, 2, shape,
                          ATEN_MINI_ROW_MAJOR) ||
      aten_mini_run(model) || aten_mini_get(model, ATEN_MINI_OUTPUT, 0, &result)) {
    fprintf(stderr, "%s\n", aten_mini_last_error());
    return 1;
  }
  for (int64_t i = 0; i < result.shape[1]; ++i) printf("%.9g\n", ((const float*)result.data)[i]);
  aten_mini_model_free(model);
  return 0;
}
