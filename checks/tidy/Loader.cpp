// libcudactx.so, the library that clang-tidy loads: it loads the checks, or
// exits with an error. On its own, clang-tidy skips a plugin built for another
// LLVM and exits 0 without checking anything. This file does not use LLVM, so
// that any clang-tidy can load it.

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <string>

namespace {

[[noreturn]] void fail(const std::string &Message) {
  std::fprintf(stderr, "cudactx: error: %s\n", Message.c_str());
  std::_Exit(EXIT_FAILURE);
}

template <typename Function> Function *hostFunction(const char *Symbol) {
  return reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, Symbol));
}

/// The major version of the LLVM in this process, or 0 if it does not say.
unsigned hostVersion() {
  unsigned Major = 0;
  if (auto *Get = hostFunction<void(unsigned *, unsigned *, unsigned *)>(
          "LLVMGetVersion")) {
    Get(&Major, nullptr, nullptr);
    return Major;
  }
  // Before LLVM 16 there is only clang::getClangFullCPPVersion().
  if (auto *Get = hostFunction<std::string()>(
          "_ZN5clang22getClangFullCPPVersionB5cxx11Ev")) {
    std::string Text = Get();
    if (size_t Digit = Text.find_first_of("0123456789");
        Digit != std::string::npos)
      Major = std::strtoul(&Text[Digit], nullptr, 10);
  }
  return Major;
}

std::filesystem::path checksLibrary() {
  Dl_info Self{};
  dladdr(reinterpret_cast<void *>(&checksLibrary), &Self);
  std::error_code Ignored;
  return std::filesystem::canonical(Self.dli_fname, Ignored)
      .replace_filename(CUDACTX_CHECKS_LIBRARY);
}

__attribute__((constructor)) void loadChecks() {
  const std::string BuiltFor = std::to_string(CUDACTX_LLVM_MAJOR);
  if (unsigned Host = hostVersion(); Host && Host != CUDACTX_LLVM_MAJOR)
    fail("this plugin was built for LLVM " + BuiltFor +
         ", but clang-tidy is from LLVM " + std::to_string(Host) +
         "; use clang-tidy " + BuiltFor);
  if (!dlopen(checksLibrary().c_str(), RTLD_NOW))
    fail("cannot load the checks, which were built for LLVM " + BuiltFor +
         ": " + dlerror());
}

} // namespace
