// A stand-in with the shape of pybind11's header.
#pragma once
#include <Python.h>

namespace pybind11 {
struct module_ {
  template <class F> module_ &def(const char *, F &&) { return *this; }
};
template <class...> struct init {};
template <class T> struct class_ {
  class_(module_ &, const char *) {}
  template <class... A> class_ &def(init<A...>) { return *this; }
  template <class F> class_ &def(const char *, F &&) { return *this; }
};
} // namespace pybind11

#define PYBIND11_MODULE(name, variable)                                        \
  static void pybind11_init_##name(pybind11::module_ &);                       \
  PyMODINIT_FUNC PyInit_##name() {                                             \
    pybind11::module_ module;                                                  \
    pybind11_init_##name(module);                                              \
    return nullptr;                                                            \
  }                                                                            \
  void pybind11_init_##name(pybind11::module_ &variable)
