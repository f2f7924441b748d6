// Finds the source of the operations that a fix may touch, and describes it.

#include "lower/syntax/Capture.h"
#include "lower/CallSite.h"
#include "lower/syntax/Parts.h"
#include <set>

namespace cudactx::lower::syntax {

const SourceText *SourceFiles::of(SourceLocation Loc) {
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

bool isRewritable(api::Effect Does) {
  using api::Effect;
  return llvm::is_contained({Effect::Create, Effect::Destroy, Effect::Retain,
                             Effect::Release, Effect::Reset, Effect::Push,
                             Effect::Pop, Effect::GetCurrent},
                            Does);
}

bool isStackCall(const ir::Op &Op) {
  return Op.Api->Does == api::Effect::Push ||
         Op.Api->Does == api::Effect::Pop ||
         Op.Api->Does == api::Effect::GetCurrent;
}

/// The locations in a unit's IR that a fix may edit.
struct Targets {
  std::multimap<Position, const ir::Op *> Calls;
  std::map<Position, ir::Location> Temporaries;
  /// The returns and throws in functions that pop or release, since they may
  /// skip that call.
  std::map<Position, ir::Location> Returns;
  std::set<Position> All;

  explicit Targets(const ir::Unit &Lowered) {
    for (const ir::Function &Function : Lowered.Functions)
      add(Function);
  }

  void add(const ir::Function &Function) {
    bool Undoes = false;
    for (const ir::Block &Block : Function.Blocks)
      for (const ir::Op &Op : Block.Ops) {
        if (Op.has(ir::Op::Discarded))
          Temporaries.emplace(positionOf(Op.Loc), Op.Loc);
        else if (Op.Api && isRewritable(Op.Api->Does))
          Calls.emplace(positionOf(Op.Loc), &Op);
        else
          continue;
        All.insert(positionOf(Op.Loc));
        Undoes |= Op.Api && (Op.Api->Does == api::Effect::Pop ||
                             Op.Api->Does == api::Effect::Release);
      }
    if (!Undoes)
      return;
    for (const ir::Block &Block : Function.Blocks) {
      if (Block.End.Is == ir::Terminator::Return)
        Returns.emplace(positionOf(Block.End.Loc), Block.End.Loc);
      for (const ir::Op &Op : Block.Ops)
        if (Op.Is == ir::Op::Throw)
          Returns.emplace(positionOf(Op.Loc), Op.Loc);
    }
  }
};

class Capture final : public Walker {
public:
  Capture(const ASTContext &Context, const ir::Unit &Lowered, Targets Wanted)
      : Context(Context), Wanted(std::move(Wanted)), Files(Context, Lowered),
        Blocks(Context.getSourceManager()), Variables(Context, Files) {}

  ir::Syntax run() {
    walk(Context);
    if (HasLifetimeCalls) {
      addUncompiledCalls();
      addTakenNames();
      Result.Variables = Variables.finish();
    } else {
      // Fixes for pushes and pops do not need variable accesses, so skip that
      // walk.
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
    if (!isa<CallExpr, ReturnStmt, CXXThrowExpr, CXXConstructExpr>(S))
      return;
    const SourceText *File = Files.of(S->getBeginLoc());
    if (!File)
      return;
    Cursor At{Context, *File, Blocks, Owner, Here};
    if (const auto *Called = dyn_cast<CallExpr>(S)) {
      addCall(At, *Called);
    } else if (isa<ReturnStmt, CXXThrowExpr>(S)) {
      if (auto Loc = take(Wanted.Returns, At, S->getBeginLoc()))
        append(Result.Returns, describeReturn(At), *Loc);
    } else if (auto Loc = take(Wanted.Temporaries, At,
                               cast<CXXConstructExpr>(S)->getLocation())) {
      append(Result.Temporaries, describeTemporary(At), *Loc);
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
      return Entry.second->Args.size() == Called.getNumArgs();
    });
    if (Found == Last)
      return;
    const ir::Op &Op = *Found->second;
    Wanted.Calls.erase(Where);
    Call &New = Result.Calls.emplace_back(describeCall(At, Op, Variables));
    New.Loc = Op.Loc;
    New.Body = bodyOf(At);
    HasLifetimeCalls |= !isStackCall(Op);
    Visited.insert(&At.File);
  }

  Index bodyOf(const Cursor &At) {
    auto [Entry, IsNew] = Bodies.try_emplace(&At.Owner, Result.Bodies.size());
    if (IsNew)
      Result.Bodies.push_back(
          describeBody(At, rangeOf(At.Owner, At.File).value_or(Span())));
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
      for (const char *Stem : {RetainHelper, ReleaseHelper, DeviceHelper})
        if (Entry.getKey().starts_with(Stem))
          Result.TakenNames.push_back(Entry.getKey().str());
    llvm::sort(Result.TakenNames);
  }

  const ASTContext &Context;
  Targets Wanted;
  SourceFiles Files;
  BodyCache Blocks;
  VariableTable Variables;
  llvm::DenseMap<const Decl *, Index> Bodies;
  llvm::SetVector<const SourceText *> Visited;
  bool HasLifetimeCalls = false;
  ir::Syntax Result;
};

} // namespace
} // namespace cudactx::lower::syntax

namespace cudactx::lower {

ir::Syntax captureSyntax(ASTContext &Context, const ir::Unit &Lowered) {
  syntax::Targets Wanted(Lowered);
  if (Wanted.All.empty())
    return {};
  return syntax::Capture(Context, Lowered, std::move(Wanted)).run();
}

} // namespace cudactx::lower
