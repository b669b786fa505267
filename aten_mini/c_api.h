#ifndef ATEN_MINI_C_API_H
#define ATEN_MINI_C_API_H

/* Runs exported models from C99, and from any language that can call C. Later versions only add to
 * this interface, so a program need not be compiled again for them.
 *
 * A function that returns a status has changed none of its results unless that is ATEN_MINI_OK. */

/* NOLINTBEGIN(modernize-*, performance-enum-size): this is C */
#include <stddef.h>
#include <stdint.h>

#define ATEN_MINI_API_VERSION 1
#define ATEN_MINI_EXPORT __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t aten_mini_status;
enum {
  ATEN_MINI_OK = 0,
  ATEN_MINI_FAILED = 1,
  ATEN_MINI_INVALID_ARGUMENT = 2,
  ATEN_MINI_OUT_OF_RANGE = 3,
  ATEN_MINI_NOT_IMPLEMENTED = 4,
  ATEN_MINI_OUT_OF_MEMORY = 5
};

/* The message of this thread's last failure. It lasts until the next one. */
ATEN_MINI_EXPORT const char* aten_mini_last_error(void);
/* The library's ATEN_MINI_API_VERSION, and its release, such as "0.1.0". */
ATEN_MINI_EXPORT int32_t aten_mini_api_version(void);
ATEN_MINI_EXPORT const char* aten_mini_version(void);

/* A dtype is DLPack's type code, plus 256 times its bits. */
enum {
  ATEN_MINI_INT8 = 0x0800,
  ATEN_MINI_INT16 = 0x1000,
  ATEN_MINI_INT32 = 0x2000,
  ATEN_MINI_INT64 = 0x4000,
  ATEN_MINI_UINT8 = 0x0801,
  ATEN_MINI_FLOAT16 = 0x1002,
  ATEN_MINI_FLOAT32 = 0x2002,
  ATEN_MINI_FLOAT64 = 0x4002,
  ATEN_MINI_BFLOAT16 = 0x1004,
  ATEN_MINI_COMPLEX64 = 0x4005,
  ATEN_MINI_COMPLEX128 = 0x8005,
  ATEN_MINI_BOOL = 0x0806
};

/* It has the layout of DLPack's DLTensor, so a pointer to one of those serves as well. */
typedef struct aten_mini_tensor {
  void* data;
  /* 1 and 0 for the CPU; 2 and its index for a CUDA device. */
  int32_t device_type;
  int32_t device_id;
  int32_t rank;
  uint8_t dtype_code;
  uint8_t dtype_bits;
  /* 1. */
  uint16_t dtype_lanes;
  const int64_t* shape;
  /* In elements. Null stands for row-major order. */
  const int64_t* strides;
  uint64_t byte_offset;
} aten_mini_tensor;

/* Which of a model's three lists of tensors is meant. */
enum { ATEN_MINI_INPUT = 0, ATEN_MINI_OUTPUT = 1, ATEN_MINI_STATE = 2 };
enum { ATEN_MINI_ROW_MAJOR = 0, ATEN_MINI_COLUMN_MAJOR = 1 };

typedef struct aten_mini_options aten_mini_options;
typedef struct aten_mini_model aten_mini_model;
typedef struct aten_mini_package aten_mini_package;

/* These take null too. A model may outlive its package, and a copy its original. */
ATEN_MINI_EXPORT void aten_mini_options_free(aten_mini_options* options);
ATEN_MINI_EXPORT void aten_mini_model_free(aten_mini_model* model);
ATEN_MINI_EXPORT void aten_mini_package_free(aten_mini_package* package);

ATEN_MINI_EXPORT aten_mini_status aten_mini_options_new(aten_mini_options** options);
/* `name` is "precision", "device", "threads", "cache_dir", "max_plans", "mmap" ("0" or "1"), or
 * "disable_pass", which may be set several times. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_options_set(aten_mini_options* options,
                                                        const char* name, const char* value);

/* `options` may be null. Bytes are copied. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_load(const char* path, const aten_mini_options* options,
                                                 aten_mini_model** model);
ATEN_MINI_EXPORT aten_mini_status aten_mini_load_bytes(const void* bytes, size_t nbytes,
                                                       const aten_mini_options* options,
                                                       aten_mini_model** model);
/* One thread at a time may use a model. A copy shares the weights and plans, and starts with the
 * file's state and no tensors set. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_model_copy(const aten_mini_model* model,
                                                       aten_mini_model** copy);

ATEN_MINI_EXPORT aten_mini_status aten_mini_load_package(const char* path,
                                                         const aten_mini_options* options,
                                                         aten_mini_package** package);
ATEN_MINI_EXPORT aten_mini_status aten_mini_load_package_bytes(const void* bytes, size_t nbytes,
                                                               const aten_mini_options* options,
                                                               aten_mini_package** package);
ATEN_MINI_EXPORT aten_mini_status aten_mini_package_copy(const aten_mini_package* package,
                                                         aten_mini_package** copy);
ATEN_MINI_EXPORT aten_mini_status aten_mini_package_count(const aten_mini_package* package,
                                                          int32_t* count);
/* The name lasts as long as the package. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_package_name(const aten_mini_package* package,
                                                         int32_t index, const char** name);
/* A new handle. The models of a package have one state, so one thread at a time may use them. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_package_model(const aten_mini_package* package,
                                                          const char* name,
                                                          aten_mini_model** model);

ATEN_MINI_EXPORT aten_mini_status aten_mini_count(const aten_mini_model* model, int32_t list,
                                                  int32_t* count);
/* The name lasts as long as the model. A number has rank 0. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_port(const aten_mini_model* model, int32_t list,
                                                 int32_t index, const char** name, int32_t* dtype,
                                                 int32_t* rank);
/* The exported range of one size, both ends included. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_port_size(const aten_mini_model* model, int32_t list,
                                                      int32_t index, int32_t dim, int64_t* least,
                                                      int64_t* most);
/* One of the `extra_files` of `torch.export.save`. It lasts as long as the model. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_extra_file(const aten_mini_model* model,
                                                       const char* name, const char** bytes,
                                                       size_t* nbytes);

/* An input or output is then this memory, in every run until it is set again. An output must have
 * the result's shape; one that is not set, or set to null, lies in the CPU's memory, and belongs to
 * the model. A tensor of the state is copied at once. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_set(aten_mini_model* model, int32_t list, int32_t index,
                                                const aten_mini_tensor* tensor);
/* The same for an array without gaps, in the CPU's memory. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_set_array(aten_mini_model* model, int32_t list,
                                                      int32_t index, void* data, int32_t dtype,
                                                      int32_t rank, const int64_t* shape,
                                                      int32_t order);

/* After the first run at a shape, it allocates nothing, unless sizes depend on values. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_run(aten_mini_model* model);
/* On CUDA, a run is queued on this cudaStream_t, which at first is null. It waits only to copy the
 * tensors that are in the CPU's memory. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_set_stream(aten_mini_model* model, void* stream);
/* A view of an input, of an output of the last run, or of the state. It lasts until the next call
 * that sets or runs. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_get(aten_mini_model* model, int32_t list, int32_t index,
                                                aten_mini_tensor* tensor);
/* Gives the state the values that it has in the file. */
ATEN_MINI_EXPORT aten_mini_status aten_mini_reset(aten_mini_model* model);

/* What a run on the inputs that are set would do; neither runs the model. `shape` has room for the
 * output's rank. `what` is "flops", "held_bytes", "state_bytes" or "arena_bytes". */
ATEN_MINI_EXPORT aten_mini_status aten_mini_output_shape(aten_mini_model* model, int32_t index,
                                                         int64_t* shape);
ATEN_MINI_EXPORT aten_mini_status aten_mini_describe(aten_mini_model* model, const char* what,
                                                     int64_t* value);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
