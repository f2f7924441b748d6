// Compares two units field by field, through the IR's schema.

#include "tidy/LocationRemap.h"
#include "ir/Schema.h"
#include "llvm/ADT/STLExtras.h"

namespace cudactx {
namespace {

constexpr uint32_t MainFile = 0;

class LocationRemap {
public:
  /// Whether the two are equal apart from main-file locations, which are copied
  /// from \p New to \p Old.
  template <typename T> bool match(T &Old, const T &New) {
    if constexpr (std::is_scalar_v<T> || std::is_same_v<T, std::string>) {
      return Old == New;
    } else {
      return std::apply(
          [&](auto... Field) { return (match(Old.*Field, New.*Field) && ...); },
          fieldsOf(ir::Of<T>()));
    }
  }
  template <typename T>
  bool match(std::vector<T> &Old, const std::vector<T> &New) {
    return std::equal(Old.begin(), Old.end(), New.begin(), New.end(),
                      [&](T &A, const T &B) { return match(A, B); });
  }
  template <typename K, typename V>
  bool match(std::map<K, V> &Old, const std::map<K, V> &New) {
    return Old == New;
  }
  template <typename T>
  bool match(std::optional<T> &Old, const std::optional<T> &New) {
    return Old && New ? match(*Old, *New) : !Old && !New;
  }
  /// Ignored: the analysis does not read it, and fixes capture it again.
  bool match(ir::Syntax &, const ir::Syntax &) { return true; }

  bool match(ir::Location &Old, const ir::Location &New) {
    if (Old.File != New.File || Old.isValid() != New.isValid())
      return false;
    if (Old.File == MainFile && Old.isValid())
      Steps.push_back({Old, New});
    return std::exchange(Old, New).Offset == New.Offset || New.File == MainFile;
  }

  /// Whether the edit kept the order of locations and which of them share a
  /// line, since the rules depend on both. Must be called before move().
  bool keepsOrder() {
    llvm::sort(Steps, [](const Step &A, const Step &B) {
      return A.From.Offset < B.From.Offset;
    });
    auto Relation = [](const ir::Location &A, const ir::Location &B) {
      return std::tuple(A.Offset < B.Offset, A.Offset == B.Offset,
                        A.Line == B.Line);
    };
    auto Differs = [&](const Step &A, const Step &B) {
      return Relation(A.From, B.From) != Relation(A.To, B.To);
    };
    return std::adjacent_find(Steps.begin(), Steps.end(), Differs) ==
           Steps.end();
  }

  /// Takes a Place or a Location in the main file.
  template <typename Position> void move(Position &At) const {
    auto Found = llvm::partition_point(
        Steps, [&](const Step &S) { return S.From.Offset < At.Offset; });
    if (Found == Steps.end() || Found->From.Offset != At.Offset)
      return;
    At.Offset = Found->To.Offset;
    At.Line = Found->To.Line;
    At.Column = Found->To.Column;
  }

private:
  struct Step {
    ir::Location From, To;
  };
  std::vector<Step> Steps;
};

} // namespace

bool remapLocations(ir::Unit &Own, rules::Report &Report,
                    fix::VerdictCache &Verdicts, const ir::Unit &Edited) {
  LocationRemap Edit;
  if (!Edit.match(Own, Edited) || !Edit.keepsOrder())
    return false;
  auto Move = [&](Place &At) {
    if (At.File == Own.Files[MainFile].Path)
      Edit.move(At);
  };
  auto MoveNotes = [&](llvm::MutableArrayRef<Note> Notes) {
    for (Note &N : Notes)
      Move(N.At);
  };
  // A Site points into its unit, so it is already up to date.
  for (rules::Diagnostic &D : Report.Diagnostics) {
    Move(D.Shown.At);
    MoveNotes(D.Shown.Notes);
    MoveNotes(D.Request.Risks);
    llvm::for_each(D.Shown.Exits, Move);
    for (RelatedCall &Call : D.Shown.Related)
      Move(Call.At);
  }
  llvm::for_each(llvm::make_second_range(Report.Withheld), Move);
  for (rules::ContextLifetime &Lifetime : Report.Contexts) {
    MoveNotes(Lifetime.Risks);
    if (Lifetime.Obstacle)
      MoveNotes(*Lifetime.Obstacle);
    if (Lifetime.HolderLent)
      Move(*Lifetime.HolderLent);
  }
  for (fix::Verdict &Known : llvm::make_second_range(Verdicts)) {
    MoveNotes(Known.Risks);
    if (Known.Failure)
      MoveNotes(*Known.Failure);
  }
  return true;
}

} // namespace cudactx
