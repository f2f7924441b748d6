// What the analysis reports, in a form that any front end can show.

#ifndef CUDACTX_SUPPORT_FINDING_H
#define CUDACTX_SUPPORT_FINDING_H

#include "llvm/ADT/StringRef.h"
#include <array>
#include <string>
#include <tuple>
#include <vector>

namespace cudactx {

enum class Check : uint8_t {
#define CHECK(Id, Name, Summary) Id,
#include "support/Checks.def"
};

constexpr std::array CheckNames = {
#define CHECK(Id, Name, Summary) llvm::StringLiteral(Name),
#include "support/Checks.def"
};

constexpr std::array CheckSummaries = {
#define CHECK(Id, Name, Summary) llvm::StringLiteral(Summary),
#include "support/Checks.def"
};

inline llvm::StringRef checkName(Check C) {
  return CheckNames[static_cast<size_t>(C)];
}

struct Place {
  std::string File;
  unsigned Offset = 0;
  unsigned Line = 0;
  unsigned Column = 0;

  bool operator==(const Place &Other) const {
    return Offset == Other.Offset && File == Other.File;
  }
  bool operator<(const Place &Other) const {
    return std::tie(File, Offset) < std::tie(Other.File, Other.Offset);
  }
};

struct Note {
  Place At;
  std::string Message;
};

struct Edit {
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;
};

/// Edits that are to be applied all together or not at all.
struct Fix {
  std::string Title;
  std::vector<Edit> Edits;
};

/// A call in the source, as a baseline knows it.
struct RelatedCall {
  Place At;
  std::string Function;
};

struct Finding {
  Check Kind = Check::RuntimeMixing;
  Place At;
  /// The name of the function that At is in.
  std::string Function;
  std::string Message;
  std::vector<Note> Notes;
  /// It has no edits if there is no safe fix.
  Fix Repair;
  /// It only happens after some call has failed.
  bool NeedsFailure = false;
  /// The other calls that take part in the fault. An earlier release may have
  /// reported it at one of them.
  std::vector<RelatedCall> Related;
};

} // namespace cudactx

#endif // CUDACTX_SUPPORT_FINDING_H
