// Intercepts clangd's calls to a function, with the linker's --wrap.

#ifndef CUDACTX_TOOLS_CLANGD_WRAP_H
#define CUDACTX_TOOLS_CLANGD_WRAP_H

/// Declares real::Name, the original, and wrapped::Name, which clangd calls
/// instead and which is ours to define. CMakeLists.txt defines each Symbol.
#define CUDACTX_WRAP(Symbol, Result, Name, Parameters)                         \
  namespace real {                                                             \
  Result Name Parameters asm("__real_" Symbol);                                \
  }                                                                            \
  namespace wrapped {                                                          \
  Result Name Parameters asm("__wrap_" Symbol);                                \
  }

#endif // CUDACTX_TOOLS_CLANGD_WRAP_H
