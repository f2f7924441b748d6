// The families of a library: entries that share an object or a global which
// stores a context or a device. What most of a family does shows what the rest
// should have done.

#ifndef CUDACTX_RULES_FAMILIES_H
#define CUDACTX_RULES_FAMILIES_H

#include "rules/Exemption.h"
#include "rules/Relations.h"

namespace cudactx::rules {

/// What the members of a family make current.
enum class Stored : uint8_t { Context, Device };

/// A function that makes current what a field or a global stores.
struct Activator {
  ir::FunctionId Function;
  /// The push, set, selection or create.
  ChainId Call;
  /// Where the context or the device is stored.
  TermId Address;
  Stored Kind;
  /// It does CUDA work as well, so it is more than a wrapper.
  bool Works;
  /// On success it puts back what its caller had current.
  bool Restores;
};

/// A call that an entry makes with whatever its caller has left current,
/// although its family has something of its own.
struct SkippedActivation {
  /// The entry, whose summary has the requirement.
  ir::FunctionId Entry;
  const Requirement *Use;
  /// The entry, or the first function on the way that is of the family.
  ir::FunctionId Member;
  const Activator *Sibling;
  /// The link to report: the CUDA call, or the call of the first function on
  /// the way that others may call rightly.
  ChainId At;
  /// The link that is in Member.
  ChainId InMember;
  Exemption Excuse;
};

class Families {
public:
  Families(const Engine &E, const Relations &Related);

  llvm::ArrayRef<Activator> activators() const { return Activators; }
  /// Those of the other functions in the family of \p F.
  llvm::SmallVector<const Activator *> siblings(ir::FunctionId F,
                                                Stored Kind) const;
  /// Those of the siblings that do CUDA work.
  llvm::SmallVector<const Activator *> workingSiblings(ir::FunctionId F,
                                                       Stored Kind) const;
  /// Whether code out of sight calls it, and no code in sight provides for it.
  bool isOnItsOwn(ir::FunctionId F) const;

  /// Whether, on some path, a function on the way to the call makes something
  /// current for it.
  bool isCoveredOnSomePath(ChainId Call) const;

  /// Whether some caller in sight makes something current for a call in \p F.
  bool isCovered(ir::FunctionId F) const {
    return CoveredFunctions.contains(F);
  }

  /// Judges the requirements that pass \p IsBare, of all entries.
  std::vector<SkippedActivation>
  findSkipped(Stored Kind,
              llvm::function_ref<bool(const Requirement &)> IsBare) const;

private:
  void findActivators();
  void findCovered();
  bool isPrivateTo(ir::FunctionId Entry, ir::FunctionId Helper) const;
  ChainId findBareLink(ChainId InMember) const;
  TermId addressOf(ir::FunctionId F, TermId Value) const;
  bool isInFamily(ir::FunctionId F, const Activator &Other) const;
  bool shareField(ir::FunctionId A, ir::FunctionId B) const;
  std::optional<SkippedActivation>
  findSkipped(ir::FunctionId Entry, const Requirement &Use, Stored Kind) const;
  Exemption excuse(const SkippedActivation &Skipped, size_t Skippers) const;

  const Engine &E;
  const Relations &Related;
  std::vector<Activator> Activators;
  /// The calls that run under a context or device that their function has made
  /// current, and the functions that those lead through.
  llvm::DenseSet<std::pair<const ir::Op *, ChainId>> CoveredCalls;
  llvm::DenseSet<ir::FunctionId> CoveredFunctions;
};

} // namespace cudactx::rules

#endif // CUDACTX_RULES_FAMILIES_H
