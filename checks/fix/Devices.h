// Finds the device for each release, and whether its handle can be null.

#ifndef CUDACTX_FIX_DEVICES_H
#define CUDACTX_FIX_DEVICES_H

#include "fix/Program.h"

namespace cudactx::fix {

/// The calls that acquire (Starts) and destroy (Ends) a group of contexts. Any
/// end may receive the context of any start.
struct LifetimeSites {
  std::vector<EditableCall> Starts;
  std::vector<EditableCall> Ends;
};

/// An expression that is known to be the context's device at \p End.
std::optional<std::string> findDeviceExpression(const Program &Prog,
                                                const LifetimeSites &Sites,
                                                const EditableCall &End);

/// The variable that holds the handle at every start and at \p End, if a device
/// variable declared next to it would stay in sync with it.
const Variable *handleForDeviceVariable(const Program &Prog,
                                        const LifetimeSites &Sites,
                                        const EditableCall &End);

/// The local that \p End reads, if only \p Starts store a context in it.
const Variable *localFilledBy(llvm::ArrayRef<EditableCall> Starts,
                              const EditableCall &End);

/// Finds a function that gives up ownership: it reads and clears the field or
/// global that \p Call uses, without destroying the context or moving it to the
/// same field of another object. Returns the clearing store.
const Access *findOwnershipTransfer(const Program &Prog,
                                    const EditableCall &Call);

bool mayBeNull(const Program &Prog, const LifetimeSites &Sites,
               const EditableCall &End);

/// Whether the unqualified name of \p V refers to \p V at \p Offset in the
/// function that contains \p Near.
bool isVisible(const Variable &V, const EditableCall &Near, uint32_t Offset);

/// Whether \p V is a local that would be unused without \p Call.
bool isOnlyUsedBy(const Variable &V, const EditableCall &Call);

bool isInDriverCall(const Access &Use, const ir::Syntax &Spelling);

inline bool changes(const Access &Use) { return Use.Is > Access::Init; }

} // namespace cudactx::fix

#endif // CUDACTX_FIX_DEVICES_H
