// Translates the nvcc options that affect host code, and drops the rest.

#include "database/Nvcc.h"
#include "database/Cl.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudactx::database {
namespace {

enum class Form : uint8_t {
  Flag,         ///< Has no value; becomes the Host flags.
  Value,        ///< Becomes Host joined with the value.
  List,         ///< Becomes Host and an item, for each item.
  Choice,       ///< Becomes the Host flags if the value is When.
  Language,     ///< -x.
  HostFlags,    ///< A list of the host compiler's own options.
  HostCompiler, ///< -ccbin.
  Architecture, ///< -arch, or -gencode with its `arch=`.
  Skipped,      ///< Has a value that could be mistaken for an option.
};

struct Option {
  StringRef Long;
  StringRef Short;
  Form Is;
  StringRef Host = "";
  StringRef When = "";
};

constexpr StringLiteral Relocatable = "-fgpu-rdc -D__CUDACC_RDC__";
constexpr StringLiteral ExtendedLambda = "-D__CUDACC_EXTENDED_LAMBDA__";

constexpr Option Options[] = {
    {"--include-path", "-I", Form::List, "-I"},
    {"--system-include", "-isystem", Form::List, "-isystem"},
    {"--pre-include", "-include", Form::List, "-include"},
    {"--define-macro", "-D", Form::List, "-D"},
    {"-iquote", "-iquote", Form::List, "-iquote"},
    {"-idirafter", "-idirafter", Form::List, "-idirafter"},
    {"--sysroot", "--sysroot", Form::Value, "--sysroot="},
    {"--undefine-macro", "-U", Form::List, "-U"},
    {"--std", "-std", Form::Value, "-std="},
    {"--optimize", "-O", Form::Value, "-O"},
    {"--ftemplate-depth", "-ftemplate-depth", Form::Value, "-ftemplate-depth="},
    {"--no-exceptions", "-noeh", Form::Flag, "-fno-exceptions"},
    {"--device-c", "-dc", Form::Flag, Relocatable},
    {"--relocatable-device-code", "-rdc", Form::Choice, Relocatable, "true"},
    {"--default-stream", "-default-stream", Form::Choice,
     "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", "per-thread"},
    {"--extended-lambda", "-extended-lambda", Form::Flag, ExtendedLambda},
    {"--expt-extended-lambda", "-expt-extended-lambda", Form::Flag,
     ExtendedLambda},
    {"--expt-relaxed-constexpr", "-expt-relaxed-constexpr", Form::Flag,
     "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"--device-debug", "-G", Form::Flag, "-D__CUDACC_DEBUG__"},
    {"--gpu-architecture", "-arch", Form::Architecture},
    {"--generate-code", "-gencode", Form::Architecture},
    {"--x", "-x", Form::Language},
    {"--compiler-options", "-Xcompiler", Form::HostFlags},
    {"--compiler-bindir", "-ccbin", Form::HostCompiler},
    {"--linker-options", "-Xlinker", Form::Skipped},
    {"--archive-options", "-Xarchive", Form::Skipped},
    {"--ptxas-options", "-Xptxas", Form::Skipped},
    {"--nvlink-options", "-Xnvlink", Form::Skipped},
    {"--cudafe-options", "-Xcudafe", Form::Skipped},
    {"--fatbin-options", "-Xfatbin", Form::Skipped},
    {"--cicc-options", "-Xcicc", Form::Skipped},
    {"--run-args", "-run-args", Form::Skipped},
    {"--machine", "-m", Form::Skipped},
    {"--frandom-seed", "-frandom-seed", Form::Skipped},
};

} // namespace

/// Matches `--long`, `-short`, either with `=VALUE`, and `-Ivalue`.
static const Option *findOption(StringRef Arg,
                                std::optional<StringRef> &Value) {
  auto [Name, AfterEquals] = Arg.split('=');
  for (const Option &O : Options) {
    if (Name == O.Long || Name == O.Short) {
      if (Name != Arg)
        Value = AfterEquals;
      return &O;
    }
    bool MayJoin = is_contained({"-I", "-D", "-U", "-O"}, O.Short);
    if (MayJoin && Arg.starts_with(O.Short)) {
      Value = Arg.drop_front(O.Short.size());
      return &O;
    }
  }
  return nullptr;
}

/// With --forward-unknown-to-host-compiler, host options are mixed with nvcc's.
/// Only known prefixes are kept, since Clang would misread nvcc options such as
/// -lineinfo.
static bool mayBeForHost(StringRef Arg) {
  for (StringRef Prefix :
       {"-f", "-m", "-isystem", "-iquote", "-idirafter", "-include", "-Wp,",
        "-pthread", "-nostdinc", "-stdlib="})
    if (Arg.starts_with(Prefix))
      return true;
  return false;
}

static std::string unescapeQuotes(StringRef Text) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, R"(\")");
  return join(Parts, "\"");
}

static void apply(const Option &O, StringRef Value, NvccCommand &Command) {
  Arguments &Flags = Command.HostFlags;
  switch (O.Is) {
  case Form::Flag:
  case Form::Choice:
    if (Value == O.When)
      append_range(Flags, splitWords(O.Host));
    break;
  case Form::Value:
    Flags.push_back((O.Host + Value).str());
    break;
  case Form::List:
    for (const std::string &Item : splitList(Value)) {
      // nvcc passes these through a shell, which takes off a path's quotes and
      // the backslash before a quote.
      Flags.insert(Flags.end(),
                   {O.Host.str(), O.Host == "-D"
                                      ? unescapeQuotes(Item)
                                      : StringRef(Item).trim('"').str()});
    }
    break;
  case Form::Language:
    Flags.insert(Flags.end(), {"-x", Value == "cu" ? "cuda" : Value.str()});
    break;
  case Form::HostFlags: {
    Arguments Words;
    for (const std::string &Item : splitList(Value))
      append_range(Words, splitWords(Item));
    append_range(Flags,
                 isCl(Command.HostCompiler) ? readClOptions(Words, "") : Words);
    break;
  }
  case Form::Architecture: {
    StringRef Name = Value.contains('=') ? Value.split("arch=").second : Value;
    if (unsigned Number = 0; !Name.split('_').second.consumeInteger(10, Number))
      Command.Architectures.insert(Number);
    break;
  }
  case Form::HostCompiler:
    // On Windows, a folder can only be that of cl.exe.
    if (!isCl(Command.HostCompiler))
      Command.HostCompiler = Value.str();
    break;
  case Form::Skipped:
    break;
  }
}

static NvccCommand readOptions(ArrayRef<std::string> Args,
                               StringRef HostCompiler) {
  NvccCommand Command;
  Command.HostCompiler = HostCompiler;
  for (size_t I = 0; I < Args.size(); ++I) {
    std::optional<StringRef> Value;
    const Option *O = findOption(Args[I], Value);
    if (!O) {
      if (mayBeForHost(Args[I]))
        Command.HostFlags.push_back(Args[I]);
      continue;
    }
    if (!Value && O->Is != Form::Flag) {
      if (++I == Args.size())
        break;
      Value = Args[I];
    }
    apply(*O, Value.value_or(""), Command);
  }
  return Command;
}

NvccCommand readNvccOptions(StringRef Program, ArrayRef<std::string> Args) {
  // The host compiler decides how its options are read, wherever it is named.
  bool IsWindows = Program.ends_with_insensitive(".exe");
  return readOptions(Args,
                     IsWindows ? "cl" : readOptions(Args, "").HostCompiler);
}

} // namespace cudactx::database
