// How the functions, types and fields of a program relate to one another.

#ifndef CUDACTX_RULES_RELATIONS_H
#define CUDACTX_RULES_RELATIONS_H

#include "engine/Engine.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudactx::rules {

using namespace engine;

/// Everything that can end up in a field or global, through copies too.
struct Sources {
  llvm::SmallVector<TermId, 2> Handles;
  /// Some function stores an argument in it.
  bool Given = false;
  /// The callers of such a function are out of sight.
  bool GivenFromOutside = false;
  /// It may get a value that the program does not show the origin of.
  bool Unknown = false;
};

class Relations {
public:
  explicit Relations(const Engine &E);

  /// The functions that reach CUDA and belong with \p F: the other members of
  /// its class or, for a free function, those of its file and those that take
  /// one of its structs.
  llvm::SmallVector<ir::FunctionId> siblings(ir::FunctionId F) const;
  /// The same for the members of a class and of its bases; for a C struct, the
  /// functions that take or return it.
  llvm::SmallVector<ir::FunctionId> members(ir::Symbol Record) const;
  /// Whether the two are in one unit, or are built into one target.
  bool areInOneLibrary(ir::FunctionId A, ir::FunctionId B) const;
  bool seesAllMembers(ir::Symbol Record) const;
  llvm::StringRef fileOf(ir::FunctionId F) const;
  /// The function, and those that reach CUDA which it calls at any depth.
  llvm::DenseSet<ir::FunctionId> findCallees(ir::FunctionId F) const;
  /// Why a caller or a sibling of the function was not analysed, or null.
  const Uncertainty *findUnknownCaller(ir::FunctionId F) const;
  const Uncertainty *findUnknownSibling(ir::FunctionId F) const;

  using SummaryTest = llvm::function_ref<bool(const Summary &)>;
  bool anyOf(llvm::ArrayRef<ir::FunctionId> Functions, SummaryTest Test) const;
  /// Whether a sibling passes, and is free to be the other half of \p F.
  bool hasTwin(ir::FunctionId F, SummaryTest Test) const;
  /// Whether visible callers balance everything that it acquires or releases.
  bool isBalancedByCallers(ir::FunctionId F) const;
  /// Whether some object of the type is a global.
  bool hasGlobalObject(ir::Symbol Record) const;

  /// Whether the function makes the call only after testing a field that holds
  /// neither a context nor a resource.
  bool isBehindFlag(ir::FunctionId F, ChainId Call) const;
  /// Whether it makes the call only after counting something down.
  bool isByLastHolder(ir::FunctionId F, ChainId Call) const;

  /// The first field of the record, of its bases or of its parts that passes.
  const ir::Field *
  findField(ir::Symbol Record,
            llvm::function_ref<bool(const ir::Field &)> Test) const;
  /// The record that declares the field, if it is known.
  ir::Symbol recordOf(ir::Symbol Field) const;
  Sources sourcesOf(ir::Symbol Holder) const;
  /// "Plan::context", or the name of a global.
  std::string holderName(ir::Symbol Holder) const;

private:
  llvm::SmallVector<ir::Symbol, 4> related(ir::Symbol Record,
                                           bool WithParts) const;
  bool isGuarded(ir::FunctionId F, ChainId Call,
                 llvm::function_ref<bool(TermId Address)> IsGuard) const;

  const Engine &E;
  llvm::DenseMap<ir::Symbol, std::vector<ir::FunctionId>> ByOwner;
  llvm::DenseMap<ir::Symbol, std::vector<ir::FunctionId>> ByParameter;
  llvm::DenseMap<llvm::StringRef, std::vector<ir::FunctionId>> ByFile;
  bool GaveUpOnAny = false;
};

/// The path from the entry of \p F to a requirement in its summary.
Witness witnessOf(ir::FunctionId F, const Requirement &Use);

/// Whether some exit of the function leaves a push, or a reference of the kind.
bool leavesPush(const Summary &S);
bool leavesRef(const Summary &S, Term::Kind Kind, const TermTable &Terms);

/// Whether the function itself makes a CUDA call that passes the test.
bool makesCall(const ir::Function &Body,
               llvm::function_ref<bool(const api::Semantics &)> Test);

/// A method that selects a device and then creates a context meets its own only
/// if it is called again, and then it sets out to replace that one.
bool isSecondSetUp(const Engine &E, const Issue<RuntimeWork> &Work);

} // namespace cudactx::rules

#endif // CUDACTX_RULES_RELATIONS_H
