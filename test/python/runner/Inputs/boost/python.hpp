// A stand-in with the shape of Boost.Python's header.
#pragma once
#include <Python.h>

namespace boost::python {
PyObject *init_module(const char *, void (*)());
template <class F> void def(const char *, F) {}
template <class T> struct class_ {
  explicit class_(const char *) {}
  template <class F> class_ &def(const char *, F) { return *this; }
};
} // namespace boost::python

#define BOOST_PYTHON_MODULE(name)                                              \
  void init_module_##name();                                                   \
  PyMODINIT_FUNC PyInit_##name() {                                             \
    return boost::python::init_module(#name, init_module_##name);              \
  }                                                                            \
  void init_module_##name()
