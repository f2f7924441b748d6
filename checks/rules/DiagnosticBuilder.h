// A diagnostic while a check is putting it together.

#ifndef CUDACTX_RULES_DIAGNOSTICBUILDER_H
#define CUDACTX_RULES_DIAGNOSTICBUILDER_H

#include "rules/DiagnosticNames.h"
#include "llvm/ADT/Twine.h"

namespace cudactx::rules {

enum class Imbalance : uint8_t { None, ExtraPush, ExtraPop, ExtraRelease };

class DiagnosticBuilder : DiagnosticNames {
public:
  /// The warning is placed at the link \p At, and is about what that leads to.
  DiagnosticBuilder(const Engine &E, Check Kind, const Witness &Path,
                    ChainId At, const llvm::Twine &Message);

  /// The diagnostic is true only if nothing is unknown of these aspects too.
  DiagnosticBuilder &assuming(Aspect More) {
    Premises |= More;
    return *this;
  }

  DiagnosticBuilder &note(const Place &Where, const llvm::Twine &Message);
  DiagnosticBuilder &note(ChainId Link, const llvm::Twine &Message);
  /// A note at the name of a function.
  DiagnosticBuilder &noteFunction(ir::FunctionId F, const llvm::Twine &Message);
  /// Notes the calls that lead to the CUDA call, and then that call.
  DiagnosticBuilder &noteCall(ChainId Chain, const llvm::Twine &Message);
  /// Notes the calls in \p Chain that come before the link \p Until.
  DiagnosticBuilder &noteCallers(ChainId Chain, ChainId Until);
  /// Notes the calls in \p Chain that lead to the warning, and the CUDA call if
  /// that is further on.
  DiagnosticBuilder &noteWayTo(ChainId Chain);
  /// Says, in the message and in a note, which call the path needs to fail.
  DiagnosticBuilder &noteFailure();
  /// The same, and notes the branches that the path took.
  DiagnosticBuilder &notePath();
  /// Notes where the path leaves the function.
  DiagnosticBuilder &noteExit(const llvm::Twine &Without);

  // These ask for a fix. See FixRequests.cpp.

  DiagnosticBuilder &fixWith(FixRequest::Kind Is, ChainId Call,
                             ChainId Cause = NoChain);
  /// Asks to undo \p Call, a push, acquisition or set in the path's function.
  DiagnosticBuilder &fixByUndoing(FixRequest::Kind Is, ObligationKind Kind,
                                  ChainId Call);
  /// Asks to undo \p Call in the destructor or the free function.
  DiagnosticBuilder &fixInTeardown(ObligationKind Kind, ChainId Call,
                                   ir::FunctionId Teardown);
  /// Asks to drop the destroy or the reset.
  DiagnosticBuilder &fixByRemoving(ChainId End);
  /// Offers \p Activation as a call for an Activate to copy.
  DiagnosticBuilder &withModel(ChainId Activation, bool Restores);
  DiagnosticBuilder &toConfirm(ChainId Link, const llvm::Twine &What);
  /// The same, if the function of \p Link has callers that are out of sight.
  DiagnosticBuilder &toConfirmOfCallers(ChainId Link, const llvm::Twine &What);

  // These keep a fault to one warning. See Selection.cpp.

  /// It is dropped if that check warns at that call.
  DiagnosticBuilder &yieldsTo(Check Other, const Site &Call);
  DiagnosticBuilder &yieldsTo(Check Other, ChainId Link) {
    return yieldsTo(Other, site(Link));
  }
  /// It is dropped if its check warns about a call further along the chain.
  DiagnosticBuilder &yieldsToCallee();
  /// Of the check's diagnostics that have this cause, only the first is kept.
  DiagnosticBuilder &causedBy(const void *Fault) {
    Root = Fault;
    return *this;
  }
  /// Its function's callers see the imbalance, which may make them look wrong.
  DiagnosticBuilder &passesOn(Imbalance What) {
    PassedOn = What;
    return *this;
  }
  /// It is dropped if a function that is called passes such an imbalance on.
  DiagnosticBuilder &mayResultFrom(Imbalance What) {
    PossibleCause = What;
    return *this;
  }
  /// If several callers of one helper get this diagnostic, they are replaced by
  /// one in the helper with this message.
  DiagnosticBuilder &orInHelper(const llvm::Twine &Message) {
    HelperMessage = Message.str();
    return *this;
  }

  Check check() const { return Result.Shown.Kind; }
  unsigned failureCount() const {
    return Result.Shown.NeedsFailure ? Path.Trace.FailureCount : 0;
  }

  Diagnostic Result;
  const Witness Path;
  const ChainId At;
  Aspect Premises = Aspect::Paths | Aspect::Subject;
  std::vector<std::pair<Check, Place>> Rivals;
  const void *Root = nullptr;
  std::string HelperMessage;
  Imbalance PassedOn = Imbalance::None;
  Imbalance PossibleCause = Imbalance::None;

private:
  DiagnosticBuilder &note(const ir::Terminator &End,
                          const llvm::Twine &Message);
  void relate(ChainId Link);
};

} // namespace cudactx::rules

#endif // CUDACTX_RULES_DIAGNOSTICBUILDER_H
