// Prints what the recogniser makes of each line of its input that has the form
//
//   > [indirect] [member] [defined] [KEY=VALUE...] RESULT NAME(TYPE; TYPE...)
//
// where KEY is header, typedef or object. `> holds TYPE` and `> entry NAME` ask
// the other questions. The arguments are Wrappers and RuntimeLibraries.

#include "api/Frameworks.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace cudactx::api;
using llvm::outs;
using llvm::StringRef;

namespace {

/// The word at an enumerator's position in a list of words.
template <typename Enum> StringRef nameOf(Enum Value, StringRef Names) {
  return *std::next(llvm::split(Names, ' ').begin(), static_cast<int>(Value));
}

StringRef resourceName(Resource Kind) {
  return nameOf(Kind, "none memory stream event module function plan "
                      "library-handle other");
}

Shape shapeOf(StringRef Type) {
  if (Type.ends_with("*"))
    return Type.ends_with("**") ? Shape::PointerToPointer : Shape::Pointer;
  if (Type == "void" || Type == "bool")
    return Type == "void" ? Shape::Void : Shape::Bool;
  return Type.contains("::") ? Shape::Other : Shape::Integer;
}

void printPosition(StringRef Name, int Position) {
  if (Position == InResult)
    outs() << ' ' << Name << "=result";
  else if (Position != NoArgument)
    outs() << ' ' << Name << '=' << Position;
}

void print(const Semantics &S) {
  outs() << nameOf(S.Does,
                   "use init create destroy retain release reset push "
                   "pop set-current get-current attach detach "
                   "green-create green-destroy from-green get-device "
                   "configure set-device peer-access make free record launch "
                   "execute symbol probe poll get-state init-device elapsed "
                   "query get-current-device add-callback make-parser parse");
  if (S.Kind != Resource::None)
    outs() << ' ' << resourceName(S.Kind);
  printPosition("handle", S.Handle);
  printPosition("device", S.Device);
  printPosition("stream", S.Stream);
  printPosition("source", S.Source);
  printPosition("context", S.Context);
  printPosition("flags", S.Flags);
  printPosition("parameters", S.Parameters);
  if (S.Needs != Need::Nothing)
    outs() << " needs="
           << nameOf(S.Needs, "nothing context runtime runtime-holds expected");
  if (S.SucceedsOn != Success::Zero)
    outs() << " success="
           << nameOf(S.SucceedsOn, "zero nonzero nonnegative always unknown");
  if (S.IsGuess)
    outs() << " guess";
  if (S.Library != Driver)
    outs() << " (" << libraryName(S.Library) << ')';
}

StringRef valueOf(llvm::ArrayRef<StringRef> Words, StringRef Key) {
  for (StringRef Word : Words)
    if (Word.consume_front(Key))
      return Word;
  return "";
}

void describe(const Recognizer &R, StringRef Line) {
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Line.split('(').first, Words);
  llvm::SmallVector<StringRef> Written;
  llvm::SplitString(Line.split('(').second.rtrim(')'), Written, "; ");
  std::vector<std::string> Types(Written.begin(), Written.end());
  auto Shapes = llvm::to_vector(llvm::map_range(Written, shapeOf));

  Callee C;
  C.QualifiedName = Words.pop_back_val();
  C.Name = C.QualifiedName.substr(C.QualifiedName.rfind(':') + 1);
  C.ResultTypeName = Words.pop_back_val();
  C.Result = shapeOf(C.ResultTypeName);
  C.Parameters = Shapes;
  C.ParameterTypes = Types;
  C.Header = valueOf(Words, "header=");
  C.TypeName = valueOf(Words, "typedef=");
  C.ObjectType = valueOf(Words, "object=");
  C.IsIndirect = llvm::is_contained(Words, "indirect");
  C.IsMember = llvm::is_contained(Words, "member");
  C.IsUserDefined = llvm::is_contained(Words, "defined");

  std::optional<Semantics> S = R.recognize(C);
  if (!S)
    outs() << "unknown";
  else if (R.mayRecognize(C.Name) || R.mayRecognize(C.TypeName) ||
           R.isLibraryNamespace(C.QualifiedName.split("::").first) ||
           frameworkOfNamespace(C.QualifiedName.split("::").first))
    print(*S);
  else
    outs() << "recognised, but the quick test refuses it";
}

} // namespace

int main(int Count, char **Arguments) {
  llvm::Expected<Recognizer> R = Recognizer::create(
      Count > 1 ? Arguments[1] : "", Count > 2 ? Arguments[2] : "");
  if (!R) {
    outs() << "error: " << llvm::toString(R.takeError()) << '\n';
    return 1;
  }
  auto Input = llvm::MemoryBuffer::getSTDIN();
  if (!Input)
    return 1;
  for (StringRef Line : llvm::split((*Input)->getBuffer(), '\n')) {
    if (!Line.consume_front("> "))
      continue;
    if (Line.consume_front("holds "))
      outs() << resourceName(resourceOfType(Line));
    else if (Line.consume_front("entry "))
      outs() << (isEntryPoint(Line) ? "yes" : "no");
    else
      describe(*R, Line);
    outs() << '\n';
  }
}
