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
#define CHECK(Id, ...) Id,
#include "support/Checks.def"
};

constexpr std::array CheckNames = {
#define CHECK(Id, Name, ...) llvm::StringLiteral(Name),
#include "support/Checks.def"
};

constexpr std::array CheckSummaries = {
#define CHECK(Id, Name, Summary, ...) llvm::StringLiteral(Summary),
#include "support/Checks.def"
};

constexpr std::array CheckCures = {
#define CHECK(Id, Name, Summary, WhyManual, Cure) llvm::StringLiteral(Cure),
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

enum class Applicability : uint8_t {
  /// No edit can be written.
  Manual,
  /// It is verified, but rests on something that the user must confirm.
  Unsafe,
  Safe,
};

inline llvm::StringRef applicabilityName(Applicability Is) {
  return std::array{"manual", "unsafe", "safe"}[static_cast<size_t>(Is)];
}

/// Edits that are to be applied all together or not at all.
struct Fix {
  Applicability Is = Applicability::Manual;
  std::string Title;
  /// Empty if the fix is manual, or another finding carries it.
  std::vector<Edit> Edits;
  /// What to confirm, or why there are no edits. These follow the finding's own
  /// notes, and the first of them offers an unsafe fix.
  std::vector<Note> Notes;
};

/// How much a finding matters, least first.
enum class Grade : uint8_t {
  /// Nothing is known to break.
  Advisory,
  /// It only happens after some call has failed.
  ErrorPath,
  Hazard,
};

inline llvm::StringRef gradeName(Grade Is) {
  return std::array{"advisory", "error-path",
                    "hazard"}[static_cast<size_t>(Is)];
}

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
  Fix Repair;
  /// It only happens after some call has failed.
  bool NeedsFailure = false;
  /// The other calls that take part in the fault. An earlier release may have
  /// reported it at one of them.
  std::vector<RelatedCall> Related;
  bool IsAdvisory = false;
  /// For a leak, every exit that has it.
  std::vector<Place> Exits;

  Grade grade() const {
    if (IsAdvisory)
      return Grade::Advisory;
    return NeedsFailure ? Grade::ErrorPath : Grade::Hazard;
  }
  std::vector<Note> allNotes() const {
    std::vector<Note> All = Notes;
    All.insert(All.end(), Repair.Notes.begin(), Repair.Notes.end());
    return All;
  }
};

} // namespace cudactx

#endif // CUDACTX_SUPPORT_FINDING_H
