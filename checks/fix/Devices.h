// Finds the device for each release, and whether its handle can be null.

#ifndef CUDACTX_FIX_DEVICES_H
#define CUDACTX_FIX_DEVICES_H

#include "fix/Program.h"

namespace cudactx::fix {

/// The calls that start and end some contexts. Any end may get the context of
/// any start.
struct LifetimeSites {
  std::vector<EditableCall> Starts;
  std::vector<EditableCall> Ends;
};

/// An expression that, at \p End, is sure to be the device of its context.
std::optional<std::string> findDeviceExpression(const Program &Prog,
                                                const LifetimeSites &Sites,
                                                const EditableCall &End);

/// The variable that holds the handle at every start and at \p End, if a new
/// one beside it would be sure to hold that handle's device.
const Variable *handleForDeviceVariable(const Program &Prog,
                                        const LifetimeSites &Sites,
                                        const EditableCall &End);

/// The local that \p End reads, if only \p Starts give it a context.
const Variable *localFilledBy(llvm::ArrayRef<EditableCall> Starts,
                              const EditableCall &End);

/// Where a function reads the field or global of \p Call and clears it, and
/// neither destroys the context nor moves it to another such field.
const Access *findOwnershipTransfer(const Program &Prog,
                                    const EditableCall &Call);

bool mayBeNull(const Program &Prog, const LifetimeSites &Sites,
               const EditableCall &End);

/// Whether the plain name of \p V means it at \p Offset in the body of \p Near.
bool isVisible(const Variable &V, const EditableCall &Near, uint32_t Offset);

/// Whether \p V is a local that could go if \p Call did not mention it.
bool isOnlyUsedBy(const Variable &V, const EditableCall &Call);

bool isInDriverCall(const Access &Use, const ir::Syntax &Spelling);

inline bool changes(const Access &Use) { return Use.Is > Access::Init; }

} // namespace cudactx::fix

#endif // CUDACTX_FIX_DEVICES_H
