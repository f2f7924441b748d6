// A stand-in with the shape of nanobind's header.
#pragma once
#include <Python.h>

namespace nanobind {
struct module_ {
  template <class F> module_ &def(const char *, F &&) { return *this; }
};
template <class...> struct init {};
template <class T> struct class_ {
  class_(module_ &, const char *) {}
  template <class... A> class_ &def(init<A...>) { return *this; }
  template <class F> class_ &def(const char *, F &&) { return *this; }
};
} // namespace nanobind

#define NB_MODULE(name, variable)                                              \
  static void nanobind_##name##_exec_impl(nanobind::module_);                  \
  static int nanobind_##name##_exec(PyObject *) {                              \
    nanobind_##name##_exec_impl({});                                           \
    return 0;                                                                  \
  }                                                                            \
  static PyModuleDef_Slot nanobind_##name##_slots[] = {                        \
      {Py_mod_exec, (void *)nanobind_##name##_exec}, {}};                      \
  static PyModuleDef nanobind_##name##_module = {                              \
      0, #name, nullptr, 0, nullptr, nanobind_##name##_slots};                 \
  PyMODINIT_FUNC PyInit_##name() {                                             \
    return PyModuleDef_Init(&nanobind_##name##_module);                        \
  }                                                                            \
  void nanobind_##name##_exec_impl(nanobind::module_ variable)
