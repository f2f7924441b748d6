// A finding while it is being worded, and the phrases that rules share.

#ifndef CUDACTX_RULES_DRAFT_H
#define CUDACTX_RULES_DRAFT_H

#include "engine/Engine.h"
#include "rules/Report.h"
#include "llvm/ADT/Twine.h"

namespace cudactx::rules {

/// Names events for the user.
class Narrator {
public:
  explicit Narrator(const engine::Engine &E) : E(E) {}

  /// The outermost link of the event that is in the source.
  engine::EventId outermost(engine::EventId Chain) const;
  /// The CUDA call as the user wrote it.
  engine::EventId written(engine::EventId Chain) const;
  /// The same, or the call of a wrapper that does nothing else.
  engine::EventId wrapped(engine::EventId Chain) const;
  Site site(engine::EventId Link) const;

  /// Each of these is quoted: "'cuCtxCreate'", "'upload'".
  std::string callName(engine::EventId Chain) const;
  std::string functionName(ir::FunctionId F) const;
  /// The variable that holds the call's handle; empty if it has none.
  std::string handleName(engine::EventId Chain) const;
  std::string deviceName(engine::EventId Chain) const;
  /// "context 'ctx'", or "the context".
  std::string named(llvm::StringRef Noun, engine::EventId Chain) const;
  /// "plan 'plan'", "memory 'buffer'".
  std::string resourceName(engine::TermId Resource) const;
  /// "when 'upload' throws", "when 'upload' returns".
  std::string whenLeaving(const engine::Sighting &Seen) const;

protected:
  const engine::Engine &E;

private:
  std::string argumentName(engine::EventId Chain,
                           int8_t api::Semantics::*Which) const;
  bool onlyForwards(ir::FunctionId F) const;
};

struct Draft : Narrator {
  /// The warning is placed at the link \p Shown, and is about what it leads to.
  Draft(const engine::Engine &E, Check Kind, engine::EventId Shown,
        const llvm::Twine &Message);

  Draft &note(engine::EventId Link, const llvm::Twine &Message);
  Draft &note(ir::FunctionId In, const ir::Location &At,
              const llvm::Twine &Message);
  /// Notes the calls that lead to the CUDA call, and then that call.
  Draft &noteCall(engine::EventId Chain, const llvm::Twine &Message);
  /// Notes the calls in \p Chain that come before the link \p Until.
  Draft &noteCallers(engine::EventId Chain, engine::EventId Until);
  /// Notes the failed call and the branches that the path took, and says in the
  /// message that it takes a failure.
  Draft &notePath(const engine::Sighting &Seen);
  /// Notes where the path leaves the function.
  Draft &noteExit(const engine::Sighting &Seen, const llvm::Twine &Without);
  Draft &dependsOn(engine::EventId Failure);
  Draft &cure(Remedy::Kind Is, engine::EventId At,
              engine::EventId Cause = engine::NoEvent);
  /// It is dropped if that check warns at that link.
  Draft &yieldsTo(Check Other, engine::EventId Link);

  Fault Result;
  engine::EventId Shown;
  /// Findings of one check with the same fault, if set, are reported once.
  const void *Root = nullptr;
  /// It is dropped if its check warns about a call further along Shown.
  bool YieldsToCallee = false;
  std::vector<std::pair<Check, Place>> Rivals;
};

} // namespace cudactx::rules

#endif // CUDACTX_RULES_DRAFT_H
