// An extension shares its process with modules that use the primary context.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT --config="{CheckOptions: {cudactx.OnlyHazards: true}}"
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DOFFERS_PRIMARY
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DPyInit_voxels=voxels_table

#include <cuda.h>

typedef struct _object PyObject;
typedef struct {
  const char *ml_name;
  PyObject *(*ml_meth)(PyObject *, PyObject *);
} PyMethodDef;
PyObject *PyBool_FromLong(long);
PyObject *make_module(PyMethodDef *);

static CUcontext gpu;

static PyObject *start(PyObject *self, PyObject *args) {
#ifdef OFFERS_PRIMARY
  if (args)
    return PyBool_FromLong(!cuDevicePrimaryCtxRetain(&gpu, 0));
#endif
  if (cuCtxCreate(&gpu, NULL, 0, 0))
  // CHECK: :[[@LINE-1]]:7: warning: context 'gpu' created here is private to a Python extension, and other modules such as PyTorch and CuPy work in another context; retaining the primary context lets them share it [cudactx-runtime-mixing]
    return NULL;
  cuCtxPopCurrent(NULL);
  return PyBool_FromLong(1);
}

static PyMethodDef methods[] = {{"start", start}, {NULL, NULL}};

PyObject *PyInit_voxels(void) { return make_module(methods); }
