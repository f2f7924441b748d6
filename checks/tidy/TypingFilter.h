// Keeps half-typed code from causing a warning in another function.

#ifndef CUDACTX_TIDY_TYPINGFILTER_H
#define CUDACTX_TIDY_TYPINGFILTER_H

#include "support/Finding.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

namespace cudactx {

/// A function with errors may be what suppresses a warning elsewhere, by
/// setting an ownership flag or starting a thread. So while a file has errors,
/// keep only the findings that it had when it last compiled.
class TypingFilter {
public:
  void apply(llvm::StringRef File, bool HasErrors,
             std::vector<Finding> &Findings) {
    if (!HasErrors) {
      Compiled = File;
      Known.clear();
      for (const Finding &F : Findings)
        Known.insert(identify(F));
    } else if (File == Compiled) {
      llvm::erase_if(Findings, [&](const Finding &F) {
        return !Known.count(identify(F));
      });
    }
  }

private:
  using Identity = std::pair<Check, std::string>;
  static Identity identify(const Finding &F) { return {F.Kind, F.Function}; }

  std::string Compiled;
  std::set<Identity> Known;
};

} // namespace cudactx

#endif // CUDACTX_TIDY_TYPINGFILTER_H
