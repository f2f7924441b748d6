// How functions, types and fields of a program relate to one another.

#ifndef CUDACTX_RULES_RELATIONS_H
#define CUDACTX_RULES_RELATIONS_H

#include "engine/Engine.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudactx::rules {

/// Everything that can end up in a field or global, through copies too.
struct Sources {
  llvm::SmallVector<engine::TermId, 2> Handles;
  /// Some function stores an argument in it.
  bool Given = false;
  /// The callers of such a function are out of sight.
  bool GivenFromOutside = false;
  /// It may get a value that the program does not show the origin of.
  bool Unknown = false;
};

class Relations {
public:
  explicit Relations(const engine::Engine &E);

  /// No function in sight calls it, so its callers are unknown.
  bool isRoot(ir::FunctionId F) const;
  /// Only main, or code that runs once, calls it, and not from a loop.
  bool runsOncePerProcess(ir::FunctionId F, unsigned Depth = 0) const;
  /// Only thread entries call it, and not from a loop.
  bool runsOncePerThread(ir::FunctionId F, unsigned Depth = 0) const;
  /// All of its callers are in sight, up to main, and one of them loops.
  bool isRepeatedByMain(ir::FunctionId F) const;
  /// Whether each object of the type is a global, or is made just once.
  bool livesForTheProcess(const engine::Scenario &Life) const;

  /// The analysed functions that belong with \p F: the other members of its
  /// class or, for a free function, those of its file and those that take one
  /// of its structs.
  llvm::SmallVector<ir::FunctionId> kin(ir::FunctionId F) const;
  /// The analysed member functions of the class and of its bases; for a C
  /// struct, the functions that take or return it.
  llvm::SmallVector<ir::FunctionId> members(ir::Symbol Record) const;
  bool seesAllMembers(ir::Symbol Record) const;

  using SummaryTest = llvm::function_ref<bool(const engine::Summary &)>;
  bool anyOf(llvm::ArrayRef<ir::FunctionId> Functions, SummaryTest Test) const;
  /// Whether one of the kin passes, and is free to be the other half of \p F.
  bool hasTwin(ir::FunctionId F, SummaryTest Test) const;
  /// Its callers have given each of its acquisitions and undoings a partner.
  bool isSpokenFor(ir::FunctionId F) const;

  /// Whether a field of the record, of its bases or of its parts passes.
  bool hasField(ir::Symbol Record,
                llvm::function_ref<bool(const ir::Field &)> Test) const;
  Sources sourcesOf(ir::Symbol Holder) const;
  /// "Plan::context", or the name of a global.
  std::string holderName(ir::Symbol Holder) const;

private:
  llvm::SmallVector<ir::Symbol, 4> related(ir::Symbol Record,
                                           bool WithParts) const;
  llvm::StringRef fileOf(ir::FunctionId F) const;

  const engine::Engine &E;
  llvm::DenseMap<ir::Symbol, std::vector<ir::FunctionId>> ByOwner;
  llvm::DenseMap<ir::Symbol, std::vector<ir::FunctionId>> ByParameter;
  llvm::DenseMap<llvm::StringRef, std::vector<ir::FunctionId>> ByFile;
};

/// Whether some exit of the function leaves a push, or a holding of the kind.
bool leavesPush(const engine::Summary &S);
bool leavesRef(const engine::Summary &S, engine::Term::Kind Kind,
               const engine::TermTable &Terms);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_RELATIONS_H
