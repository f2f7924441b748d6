// Rewrites one create as a retain, or one destroy as a release.

#include "fix/Rewrite.h"
#include "fix/Devices.h"
#include <cassert>

using llvm::StringRef;
using llvm::Twine;

namespace cudactx::fix {

using Form = Call::Form;

/// Longer error handling is not duplicated.
static constexpr size_t MostLinesRepeated = 5;

std::optional<std::string> flagsOf(const EditableCall &Start) {
  if (Start.At.Op->Api->Flags < 0)
    return std::nullopt;
  const Operand &Flags = Start->Args[Start.At.Op->Api->Flags];
  const Variable *Named = Start.variable(Flags);
  // Dropping a local's last use would cause an unused-variable warning.
  bool CanDrop =
      !Named || Named->Is != Variable::Local || isOnlyUsedBy(*Named, Start) ||
      llvm::any_of(Named->Accesses, [&](const Access &Use) {
        return Use.Is == Access::Read && !isInDriverCall(Use, Start.syntax());
      });
  if (Flags.Value && (*Flags.Value & ~MapHostFlag) == 0 && CanDrop)
    return std::nullopt;
  if (Flags.Value && !(*Flags.Value & MapHostFlag))
    return Flags.Text;
  if (Flags.WithoutMapHost && CanDrop)
    return Flags.WithoutMapHost;
  return (Flags.NeedsParentheses ? "(" + Flags.Text + ")" : Flags.Text) +
         " & ~" + Start.body().MapHost;
}

bool isRepeatable(const Program &Prog, const EditableCall &Call) {
  if (!Call.isStatement() || Call->Is == Form::Assigned)
    return false;
  bool HandlesContexts =
      Prog.reaches(Call.At, Call->FullStmt.Range, [&](const ir::Op &Op) {
        return Op.Api && Op.Api->Does != Effect::None &&
               Op.Loc.Offset != Call->Loc.Offset;
      });
  if (HandlesContexts)
    return false;
  if (Call->Is == Form::Alone)
    return !Call->Assigns || Prog.failureHandlingOf(Call).stops();
  return Call->OnFailure != Exit::Unknown &&
         StringRef(Call->After).count('\n') < MostLinesRepeated;
}

/// A message such as "cuCtxCreate failed" should name the new call.
static std::string renamed(StringRef Text, StringRef Old, StringRef New) {
  std::string Result;
  for (size_t At; (At = Text.find(Old)) != StringRef::npos;
       Text = Text.substr(At + Old.size())) {
    Result += Text.take_front(At);
    bool IsInString = StringRef(Result).count('"') % 2 != 0;
    Result += IsInString ? New : Old;
  }
  return Result + Text.str();
}

std::string repeat(const EditableCall &Call, StringRef Name,
                   const Twine &Arguments) {
  StringRef Old = Call->Api.CalleeName;
  return renamed(Call->Before, Old, Name) + callAt(Call, Name, Arguments) +
         renamed(Call->After, Old, Name);
}

namespace {

/// One of the calls that replace the original.
struct Step {
  StringRef Name;
  std::string Arguments;
};

/// Makes each call only if the previous ones succeeded. \p First is the text
/// that assigns the first result to \p Status.
Code chain(const EditableCall &Near, llvm::ArrayRef<std::string> Calls,
           const std::string &First, StringRef Status) {
  assert(!Calls.empty() && "nothing to chain");
  Code Result;
  Result.line(First + Calls.front() + ";");
  for (const std::string &Next : Calls.drop_front())
    Result.when(Status + " == " + Near.body().Success,
                Status + " = " + Next + ";");
  return Result;
}

class RetainRewriter {
public:
  RetainRewriter(const Program &Prog, Editor &Edits, const EditableCall &Start,
                 const RetainOptions &Opts)
      : Prog(Prog), Edits(Edits), Start(Start), Opts(Opts), Api(Start->Api),
        Flags(flagsOf(Start)) {}

  bool run() {
    if (!Edits.require(Start, Api.Retain, "cuDevicePrimaryCtxRetain") ||
        (Flags &&
         !Edits.require(Start, Api.SetFlags, "cuDevicePrimaryCtxSetFlags")) ||
        (Opts.Pushes && !Edits.require(Start, Api.Push, "cuCtxPushCurrent")))
      return false;
    bool IsPure = Start.handle().IsPure && Start.device().IsPure;
    if (IsPure && isRepeatable(Prog, Start) && !failedPushWouldLeak())
      repeatStatement();
    else if (Opts.Pushes &&
             !Edits.require(Start, Api.Release, "cuDevicePrimaryCtxRelease"))
      return false;
    else if (IsPure && Start->Is == Form::Assigned && Start.isStatement() &&
             Start->FullStmt.StartsLine)
      chainThroughStatus();
    else
      replaceCall();
    dropUnusedFlags();
    return !Edits.refusal();
  }

private:
  void dropUnusedFlags() {
    if (Start.At.Op->Api->Flags < 0)
      return;
    const Operand &Old = Start->Args[Start.At.Op->Api->Flags];
    const Variable *Named = Start.variable(Old);
    if (!Flags && Named && isOnlyUsedBy(*Named, Start))
      Edits.replace(Start.file(), Named->Declaration, "");
  }

  bool failedPushWouldLeak() const {
    FailureHandling H = Prog.failureHandlingOf(Start);
    if (Start.At.Function->Is == ir::Function::Role::Main)
      H.Returns = false;
    return Opts.Pushes && (H.leaves() || H.IsOpaque);
  }

  /// The replacement calls, except the push.
  std::vector<Step> steps(StringRef Pointer, StringRef Device,
                          StringRef NewFlags) const {
    std::vector<Step> Steps;
    if (Flags)
      Steps.push_back({Api.SetFlags, (Device + ", " + NewFlags).str()});
    Steps.push_back({Api.Retain, (Pointer + ", " + Device).str()});
    return Steps;
  }

  std::vector<Step> stepsInPlace() const {
    return steps(Start.handle().Text, Start.device().Text, Flags.value_or(""));
  }

  Code keepDevice() const {
    if (Opts.KeptDevice.empty())
      return {};
    return Code().line(Opts.KeptDevice + " = " + Start.device().Text + ";");
  }

  void repeatStatement() {
    Code New = keepDevice();
    for (const Step &Next : stepsInPlace())
      New.line(repeat(Start, Next.Name, Next.Arguments));
    if (Opts.Pushes)
      New.line(repeat(Start, Api.Push, Start.handle().Target));
    Edits.replaceStatement(Start, New);
  }

  /// If the push fails, releases and clears the handle, as after a failed
  /// create.
  Code pushOrUndo(StringRef Status, const std::string &Push,
                  const std::string &Release, StringRef Handle) const {
    const Body &Style = Start.body();
    Code Undo;
    Undo.line(Release + ";").line(Handle + " = " + Style.Null + ";");
    Code Attempt;
    Attempt.line(Status + " = " + Push + ";")
        .when(Status + " != " + Style.Success, Undo);
    return Code().when(Status + " == " + Style.Success, Attempt);
  }

  void chainThroughStatus() {
    std::vector<std::string> Calls;
    for (const Step &Next : stepsInPlace())
      Calls.push_back(callAt(Start, Next.Name, Next.Arguments));
    Code New = chain(Start, Calls, Start->Before, Start->Status);
    const std::string &Handle = Start.handle().Target;
    if (Opts.Pushes)
      New.append(pushOrUndo(Start->Status, callAt(Start, Api.Push, Handle),
                            callAt(Start, Api.Release, Start.device().Text),
                            Handle));
    Edits.replaceStatement(Start, New.append(keepDevice()));
  }

  Helper helper() const {
    Helper H{RetainHelper, "Retains the device's primary context", "CUresult"};
    H.Comment += Opts.Pushes ? " and makes it current." : ".";
    H.Parameters = {"CUcontext *context", "CUdevice device"};
    if (Flags)
      H.Parameters.insert(H.Parameters.begin() + 1, "unsigned int flags");
    std::vector<std::string> Calls;
    for (const Step &Next : steps("context", "device", "flags"))
      Calls.push_back(callInHelper(Start, Next.Name, Next.Arguments));
    H.Statements = chain(Start, Calls, "CUresult status = ", "status");
    if (Opts.Pushes)
      H.Statements.append(
          pushOrUndo("status", callInHelper(Start, Api.Push, "*context"),
                     callInHelper(Start, Api.Release, "device"), "*context"));
    H.Statements.line("return status;");
    return H;
  }

  void replaceCall() {
    const std::string &Pointer = Start.handle().Text;
    std::string Device = Start.device().Text;
    bool AssignsSeparately = !Opts.KeptDevice.empty() && Start.isStatement() &&
                             Start->Is != Form::Assigned &&
                             Start.device().IsPure &&
                             Start.alternatives().empty();
    if (AssignsSeparately)
      Edits.insertBefore(Start, Start->FullStmt, keepDevice());
    else if (!Opts.KeptDevice.empty())
      Device = Opts.KeptDevice + " = " + Device;
    std::vector<std::string> Arguments = {Pointer, Device};
    if (Flags)
      Arguments.insert(Arguments.begin() + 1, *Flags);
    Edits.replaceCall(Start,
                      Flags || Opts.Pushes
                          ? Edits.call(Start, helper(), Arguments)
                          : callAt(Start, Api.Retain, Pointer + ", " + Device));
  }

  const Program &Prog;
  Editor &Edits;
  const EditableCall &Start;
  const RetainOptions &Opts;
  const DriverSpelling &Api;
  std::optional<std::string> Flags;
};

class ReleaseRewriter {
public:
  ReleaseRewriter(const Program &Prog, Editor &Edits, const EditableCall &End,
                  const ReleaseOptions &Opts)
      : Prog(Prog), Edits(Edits), End(End), Opts(Opts), Api(End->Api),
        Style(End.body()), Handle(End.handle()) {}

  bool run() {
    if (!Edits.require(End, Api.Release, "cuDevicePrimaryCtxRelease") ||
        ((Opts.Pops || !Opts.Device) &&
         !Edits.require(End, Api.Pop, "cuCtxPopCurrent")) ||
        (!Opts.Device &&
         !(Edits.require(End, Api.Push, "cuCtxPushCurrent") &&
           Edits.require(End, Api.GetDevice, "cuCtxGetDevice"))))
      return false;
    if (!Handle.IsPure)
      callHelper();
    else if (isRepeatable(Prog, End))
      repeatStatement();
    else if (!Opts.Pops && !Opts.MayBeNull)
      Edits.replaceCall(End, callAt(End, Api.Release, device()));
    else if (End->Is == Form::Assigned && !Opts.MayBeNull)
      chainThroughStatus();
    else
      callHelper();
    return !Edits.refusal();
  }

private:
  /// Ignores errors: the push only fails if the driver has shut down, and then
  /// the release fails too.
  Helper deviceHelper() const {
    Helper H{DeviceHelper,
             "Returns the device of a live context.",
             "CUdevice",
             {"CUcontext context"}};
    H.Statements.line("CUdevice device = -1;")
        .line(callInHelper(End, Api.Push, "context") + ";")
        .line(callInHelper(End, Api.GetDevice, "&device") + ";")
        .line(callInHelper(End, Api.Pop, Style.Null) + ";")
        .line("return device;");
    H.IsShared = true;
    return H;
  }

  std::string device() {
    return Opts.Device ? *Opts.Device
                       : Edits.call(End, deviceHelper(), {Handle.Text});
  }

  void repeatStatement() {
    Code New;
    if (Opts.Pops)
      New.line(repeat(End, Api.Pop, Style.Null));
    New.line(repeat(End, Api.Release, device()));
    Edits.replaceStatement(End, Opts.MayBeNull ? Code().when(Handle.Text, New)
                                               : New);
  }

  void chainThroughStatus() {
    Edits.replaceStatement(End, chain(End,
                                      {callAt(End, Api.Pop, Style.Null),
                                       callAt(End, Api.Release, device())},
                                      End->Before, End->Status));
  }

  void callHelper() {
    Helper H{ReleaseHelper, Opts.Pops ? "Pops and releases" : "Releases",
             "CUresult"};
    H.Comment += " the device's primary context.";
    std::vector<std::string> Arguments;
    bool TestsHandle = Opts.MayBeNull || !Handle.IsPure;
    if (TestsHandle || !Opts.Device) {
      H.Parameters.push_back("CUcontext context");
      Arguments.push_back(Handle.Text);
    }
    std::string Device = "device";
    if (Opts.Device) {
      H.Parameters.push_back("CUdevice device");
      Arguments.push_back(*Opts.Device);
    } else {
      Device = Edits.callFromHelper(End, deviceHelper(), "context");
    }

    std::string Release = callInHelper(End, Api.Release, Device);
    if (Opts.Pops)
      H.Statements.line("CUresult status;");
    if (TestsHandle)
      H.Statements.when("!context", "return " + Style.InvalidValue + ";");
    if (Opts.Pops)
      H.Statements
          .line("status = " + callInHelper(End, Api.Pop, Style.Null) + ";")
          .when("status != " + Style.Success, "return status;");
    H.Statements.line("return " + Release + ";");
    Edits.replaceCall(End, Edits.call(End, H, Arguments));
  }

  const Program &Prog;
  Editor &Edits;
  const EditableCall &End;
  const ReleaseOptions &Opts;
  const DriverSpelling &Api;
  const Body &Style;
  const Operand &Handle;
};

} // namespace

bool rewriteAsRetain(const Program &Prog, Editor &Edits,
                     const EditableCall &Start, const RetainOptions &Opts) {
  return RetainRewriter(Prog, Edits, Start, Opts).run();
}

bool rewriteAsRelease(const Program &Prog, Editor &Edits,
                      const EditableCall &End, const ReleaseOptions &Opts) {
  return ReleaseRewriter(Prog, Edits, End, Opts).run();
}

} // namespace cudactx::fix
