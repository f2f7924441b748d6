// Declares the planners. Each proposes the plans that might fix a diagnostic,
// best first, and leaves it to the verifier to find one that does.

#ifndef CUDACTX_FIX_PLAN_PLANNERS_H
#define CUDACTX_FIX_PLAN_PLANNERS_H

#include "fix/Plan.h"

namespace cudactx::fix {

using rules::FixRequest;
using Candidates = std::vector<FixPlan>;

// Conversion.cpp

/// For a CreateToRetain or a DestroyToRelease.
Candidates planConversion(const Program &Prog, const rules::Report &Report,
                          const FixRequest &Request);

// Undoing.cpp

/// A call that some exits of a function lack.
struct Undoing {
  Source In;
  Operations Ops;
  /// An offset at which the names in Ops are valid.
  uint32_t ValidAt = 0;
  /// It is owed once Opener has succeeded or, if the plan adds the call that
  /// opens it, from just before the statement First.
  EditableCall Opener;
  const Statement *First = nullptr;
  /// If no call undoes it yet: the statement after which one is to.
  const Node *Last = nullptr;
  FixRequest Request;
};

/// The ways to add \p All, which are of one function, to \p Base.
Candidates planUndoings(const Program &Prog, const FixPlan &Base,
                        llvm::ArrayRef<Undoing> All);
/// Adds the exits of the statements from First to Last.
void findExits(Undoing &Owed);

/// A copy of the call, with the user's error handling if that goes on.
Operation copyOf(const Program &Prog, const EditableCall &Call);
/// The operations that save the current device, and that select it again.
std::pair<Operations, Operation> saveDevice(FixPlan &Plan, const Source &In,
                                            const EditableCall &Like);

// Exits.cpp

/// For requests of one function that are UndoAtExits, or one UndoAfterWork.
Candidates planExits(const Program &Prog,
                     llvm::ArrayRef<const FixRequest *> Requests);

// Activation.cpp

Candidates planActivation(const Program &Prog, const FixRequest &Request);
Candidates planPush(const Program &Prog, const rules::Report &Report,
                    const FixRequest &Request);

// Python.cpp

/// For any request whose call is written in Python.
Candidates planPython(const Program &Prog, const rules::Report &Report,
                      const FixRequest &Request);

// Statements.cpp

/// Removes the call, and with it the statements that only check its result.
void removeCall(FixPlan &Plan, const EditableCall &Call, bool WithComment);
Candidates planRemoval(const Program &Prog, const FixRequest &Request);
Candidates planGuardName(const Program &Prog, const FixRequest &Request);
Candidates planCondition(const Program &Prog, const FixRequest &Request);
Candidates planLaterEnd(const Program &Prog, const FixRequest &Request);
Candidates planTeardown(const Program &Prog, const FixRequest &Request);

} // namespace cudactx::fix

#endif // CUDACTX_FIX_PLAN_PLANNERS_H
