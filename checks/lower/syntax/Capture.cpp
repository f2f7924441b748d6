// Finds the source of the operations that a fix may touch, and describes it.

#include "lower/syntax/Capture.h"
#include "lower/CallSite.h"
#include "lower/syntax/Parts.h"
#include <set>

namespace cudactx::lower::syntax {

const SourceText *SourceFiles::of(SourceLocation Loc) {
  if (Loc.isInvalid())
    return nullptr;
  const SourceManager &Sources = Context.getSourceManager();
  FileID File = Sources.getFileID(Sources.getFileLoc(Loc));
  auto [Entry, IsNew] = Files.try_emplace(File);
  OptionalFileEntryRef Wanted = Sources.getFileEntryRefForID(File);
  if (!IsNew || !Wanted)
    return Entry->second.get();
  for (auto [Number, Known] : llvm::enumerate(Lowered.Files)) {
    if (Known.IsSystem)
      continue;
    // An editor's buffer need not be the file on disk.
    bool IsSame =
        File == Sources.getMainFileID()
            ? Number == 0
            : Sources.getFileManager().getOptionalFileRef(Known.Path) == Wanted;
    if (IsSame) {
      Entry->second = std::make_unique<SourceText>(Context, File, Number);
      break;
    }
  }
  return Entry->second.get();
}

namespace {

/// A file's index and an offset in it.
using Position = std::pair<uint32_t, uint32_t>;

Position positionOf(const ir::Location &Loc) { return {Loc.File, Loc.Offset}; }

/// Whether a fix may rewrite, copy or remove the CUDA call.
bool isRewritable(const api::Semantics &Api) {
  return Api.changesOwnership() || Api.Does == api::Effect::GetCurrent ||
         Api.Does == api::Effect::SetDevice;
}

bool isLifetimeCall(const ir::Op &Op) {
  return Op.Api && Op.Api->Does >= api::Effect::Create &&
         Op.Api->Does <= api::Effect::Release;
}

/// The functions of the unit that lead to a CUDA call which passes the test.
llvm::DenseSet<ir::Symbol>
findReaching(const ir::Unit &Lowered,
             llvm::function_ref<bool(const api::Semantics &)> Test) {
  llvm::DenseMap<ir::Symbol, SmallVector<ir::Symbol, 2>> Callers;
  llvm::SetVector<ir::Symbol> Found;
  for (const ir::Binding &B : Lowered.Bindings)
    if (B.Api && Test(*B.Api))
      Found.insert(B.Slot);
  for (const ir::Function &Function : Lowered.Functions)
    for (const ir::Block &Block : Function.Blocks)
      for (const ir::Op &Op : Block.Ops)
        if (Op.Api && Test(*Op.Api))
          Found.insert(Function.Id);
        else if (Op.Callee || Op.Slot)
          Callers[Op.Callee ? Op.Callee : Op.Slot].push_back(Function.Id);
  for (size_t I = 0; I < Found.size(); ++I)
    for (ir::Symbol Caller : Callers.lookup(Found[I]))
      Found.insert(Caller);
  return {Found.begin(), Found.end()};
}

/// The locations in a unit's IR that a fix may edit.
struct Targets {
  std::multimap<Position, const ir::Op *> Calls;
  /// The driver's destroy, where its address is taken.
  std::map<Position, const ir::Op *> Addresses;
  std::map<Position, ir::Location> Temporaries;
  /// The exits of the functions that may owe a call.
  std::map<Position, ir::Location> Exits;
  /// A place in each function that reaches CUDA.
  std::set<Position> All;

  explicit Targets(const ir::Unit &Lowered)
      : Reaching(findReaching(Lowered, [](auto &) { return true; })),
        Wrappers(findReaching(Lowered, isRewritable)) {
    for (const ir::Function &Function : Lowered.Functions)
      Defined.insert(Function.Id);
    for (const ir::Function &Function : Lowered.Functions)
      if (Reaching.contains(Function.Id) || !Function.FreedRecords.empty())
        add(Function);
  }

private:
  /// One that another unit defines may be a wrapper, too.
  bool mayBeWrapper(const ir::Op &Op) const {
    return Op.Is == ir::Op::Call && Op.Callee && !Op.has(ir::Op::System) &&
           !Op.has(ir::Op::Logs) && !Op.has(ir::Op::Destructs) &&
           (Wrappers.contains(Op.Callee) || !Defined.contains(Op.Callee));
  }

  void add(const ir::Function &Function) {
    bool MayOwe = false;
    for (const ir::Block &Block : Function.Blocks)
      for (const ir::Op &Op : Block.Ops) {
        Position At = positionOf(Op.Loc);
        All.insert(At);
        if (Op.has(ir::Op::Discarded)) {
          Temporaries.emplace(At, Op.Loc);
        } else if (Op.Api ? isRewritable(*Op.Api) : mayBeWrapper(Op)) {
          Calls.emplace(At, &Op);
          if (Function.IsImplicit && Op.Api &&
              Op.Api->Does == api::Effect::Destroy)
            Addresses.emplace(At, &Op);
        }
        MayOwe |= Op.Api ? !Op.Api->isRuntimeWork() || isRewritable(*Op.Api)
                         : mayBeWrapper(Op);
      }
    for (const ir::Block &Block : Function.Blocks) {
      if (MayOwe && Block.End.Is != ir::Terminator::Branch)
        Exits.emplace(positionOf(Block.End.Loc), Block.End.Loc);
      for (const ir::Op &Op : Block.Ops)
        if (MayOwe && Op.Is == ir::Op::Throw)
          Exits.emplace(positionOf(Op.Loc), Op.Loc);
    }
  }

  llvm::DenseSet<ir::Symbol> Reaching, Wrappers, Defined;
};

class Capture final : public Walker {
public:
  Capture(const ASTContext &Context, const ir::Unit &Lowered)
      : Context(Context), Lowered(Lowered), Wanted(Lowered),
        Files(Context, Lowered), Blocks(Context.getSourceManager()),
        Variables(Context, Files) {}

  ir::Syntax run() {
    describeKernels(Context, Files, Result);
    if (!Wanted.All.empty())
      walk(Context);
    if (HasLifetimeCalls ||
        llvm::any_of(Result.Exits, std::mem_fn(&ExitStatement::IsInMacro)))
      addTakenNames();
    if (HasLifetimeCalls) {
      addUncompiledCalls();
      Result.Variables = Variables.finish();
    } else {
      // The other fixes do not need the variables' accesses, so skip that walk.
      for (Call &C : Result.Calls)
        for (auto &Arg : C.Args)
          Arg.VariableIndex = NoIndex;
    }
    return std::move(Result);
  }

private:
  bool enter(const Decl &Owner) override {
    const SourceText *File = Files.of(Owner.getEndLoc());
    std::optional<Span> Range = File ? rangeOf(Owner, *File) : std::nullopt;
    if (!Range)
      return false;
    uint32_t Number = File->location(0).File;
    auto Next = Wanted.All.lower_bound({Number, Range->Begin});
    return Next != Wanted.All.end() && *Next < Position(Number, Range->End);
  }

  void visit(const Decl &Owner, Path Here) override {
    const Stmt *S = Here.back();
    bool IsAddress = isa<DeclRefExpr>(S) && !Wanted.Addresses.empty();
    bool IsOperand = Here.size() > 1 && isa<Expr>(Here.end()[-2]);
    if (IsOperand && !IsAddress &&
        !isa<CallExpr, CXXThrowExpr, CXXConstructExpr>(S))
      return;
    const SourceText *File = Files.of(S->getBeginLoc());
    if (!File || File != Files.of(Owner.getEndLoc()))
      return;
    Cursor At{Context, *File, Blocks, Owner, Here};
    // The first instantiation of a template stands for all.
    if (Index Number = bodyOf(At); Describers[Number] == &Owner)
      addToOutline(At, Result.Bodies[Number]);
    if (const auto *Called = dyn_cast<CallExpr>(S)) {
      addCall(At, *Called);
    } else if (isa<ReturnStmt, CXXThrowExpr, GotoStmt, BreakStmt, ContinueStmt>(
                   S)) {
      if (auto Loc = take(Wanted.Exits, At, S->getBeginLoc()))
        append(Result.Exits, describeExit(At), *Loc);
    } else if (const auto *Built = dyn_cast<CXXConstructExpr>(S)) {
      if (auto Loc = take(Wanted.Temporaries, At, Built->getLocation()))
        append(Result.Temporaries, describeTemporary(At), *Loc);
    } else if (IsAddress) {
      if (auto Found =
              Wanted.Addresses.extract(positionAt(At, S->getBeginLoc())))
        addCall(At, *Found.mapped(),
                describeAddress(At, *Found.mapped(), Lowered));
    }
  }

  static std::optional<Span> rangeOf(const Decl &Owner,
                                     const SourceText &File) {
    SmallVector<const Stmt *> Roots = rootsOf(Owner);
    if (Roots.empty())
      return std::nullopt;
    // An instantiation may start at a declaration in another file.
    std::optional<Span> Last = File.outerSpan(Roots.back()->getSourceRange());
    for (const Stmt *Root : Roots)
      if (auto Part = File.outerSpan(Root->getSourceRange()); Part && Last)
        Last->Begin = std::min(Last->Begin, Part->Begin);
    return Last;
  }

  static Position positionAt(const Cursor &At, SourceLocation Loc) {
    return {At.File.location(0).File, At.File.offset(Loc).value_or(~0U)};
  }

  /// Removes the entry, so that a template is captured once and not per
  /// instantiation.
  static std::optional<ir::Location>
  take(std::map<Position, ir::Location> &From, const Cursor &At,
       SourceLocation Loc) {
    auto Node = From.extract(positionAt(At, Loc));
    return Node ? std::optional(Node.mapped()) : std::nullopt;
  }

  template <typename Record>
  static void append(std::vector<Record> &To, std::optional<Record> New,
                     const ir::Location &Loc) {
    if (New) {
      New->Loc = Loc;
      To.push_back(std::move(*New));
    }
  }

  void addCall(const Cursor &At, const CallExpr &Called) {
    Position Where = positionAt(At, calleeLocation(&Called));
    // All calls in a macro body share its expansion location.
    auto [First, Last] = Wanted.Calls.equal_range(Where);
    auto Found = std::find_if(First, Last, [&](const auto &Entry) {
      const ir::Op &Op = *Entry.second;
      const FunctionDecl *Callee = Called.getDirectCallee();
      if (!Op.Api)
        return Callee && Callee->getIdentifier() &&
               StringRef(Op.Name).ends_with(Callee->getName());
      // A clean-up macro may free other things with calls of the same shape.
      if (Callee && Callee->getIdentifier() && Op.Name == "cuCtxDestroy" &&
          !Callee->getName().contains("CtxDestroy"))
        return false;
      return Op.Args.size() == Called.getNumArgs() + Op.has(ir::Op::HasThis);
    });
    if (Found == Last)
      return;
    const ir::Op &Op = *Found->second;
    Call New = describeCall(At, Op, Lowered, Variables);
    // The location could not tell two calls in one macro apart.
    if (Wanted.Calls.erase(Where) == 1 && New.Is == Call::Form::InMacro &&
        Op.Api && Op.Api->Does == api::Effect::Destroy)
      describeMacroCall(At, Op, Lowered, New);
    addCall(At, Op, std::move(New));
  }

  void addCall(const Cursor &At, const ir::Op &Op, Call New) {
    New.Loc = Op.Loc;
    New.Body = bodyOf(At);
    Result.Calls.push_back(std::move(New));
    HasLifetimeCalls |= isLifetimeCall(Op);
    if (Op.Api)
      Visited.insert(&At.File);
  }

  Index bodyOf(const Cursor &At) {
    auto [Entry, IsNew] =
        Bodies.try_emplace(At.Owner.getEndLoc(), Result.Bodies.size());
    if (IsNew) {
      Result.Bodies.push_back(
          describeBody(At, rangeOf(At.Owner, At.File).value_or(Span())));
      Describers.push_back(&At.Owner);
    }
    return Entry->second;
  }

  void addUncompiledCalls() {
    const SourceManager &Sources = Context.getSourceManager();
    if (const SourceText *Main =
            Files.of(Sources.getLocForStartOfFile(Sources.getMainFileID())))
      Visited.insert(Main);
    for (const SourceText *File : Visited) {
      SmallVector<const Call *> Seen;
      for (const Call &C : Result.Calls)
        if (C.Loc.File == File->location(0).File)
          Seen.push_back(&C);
      llvm::append_range(Result.UncompiledCalls,
                         findUncompiledCalls(*File, Seen));
    }
  }

  void addTakenNames() {
    for (const auto &Entry : Context.Idents)
      if (Entry.getKey().starts_with(RetainHelper) ||
          Entry.getKey().starts_with(ReleaseHelper) ||
          Entry.getKey().contains(JumpingMacro))
        Result.TakenNames.push_back(Entry.getKey().str());
    llvm::sort(Result.TakenNames);
  }

  const ASTContext &Context;
  const ir::Unit &Lowered;
  Targets Wanted;
  SourceFiles Files;
  BodyCache Blocks;
  VariableTable Variables;
  llvm::DenseMap<SourceLocation, Index> Bodies;
  std::vector<const Decl *> Describers;
  llvm::SetVector<const SourceText *> Visited;
  bool HasLifetimeCalls = false;
  ir::Syntax Result;
};

} // namespace
} // namespace cudactx::lower::syntax

namespace cudactx::lower {

ir::Syntax captureSyntax(ASTContext &Context, const ir::Unit &Lowered) {
  return syntax::Capture(Context, Lowered).run();
}

} // namespace cudactx::lower
