/* Runs the model of export_model.py:
 *   cc run_model.c $(pkg-config --cflags --libs aten_mini) && ./a.out circle.pt2 */

#include <stdio.h>
#include <stdlib.h>

#include <aten_mini/c_api.h>

static void require(aten_mini_status status) {
  if (status == ATEN_MINI_OK) return;
  fprintf(stderr, "%s\n", aten_mini_last_error());
  exit(1);
}

int main(int argc, char** argv) {
  aten_mini_model* model = NULL;
  require(aten_mini_load(argc > 1 ? argv[1] : "circle.pt2", NULL, &model));

  float points[3][2] = {{0.0F, 0.5F}, {0.6F, 0.5F}, {1.2F, 0.5F}};
  const int64_t shape[2] = {3, 2};
  require(aten_mini_set_array(model, ATEN_MINI_INPUT, 0, points, ATEN_MINI_FLOAT32, 2, shape,
                              ATEN_MINI_ROW_MAJOR));
  require(aten_mini_run(model));

  aten_mini_tensor result;
  require(aten_mini_get(model, ATEN_MINI_OUTPUT, 0, &result));
  for (int64_t i = 0; i < result.shape[0]; ++i) {
    const float chance = ((const float*)result.data)[i * result.strides[0]];
    printf("(%.1f, %.1f) is %s\n", points[i][0], points[i][1],
           chance > 0.5F ? "inside" : "outside");
  }
  aten_mini_model_free(model);
  return 0;
}
