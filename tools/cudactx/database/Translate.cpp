// Strips compiler launchers, picks the language, and adds the toolkit.

#include "database/Translate.h"
#include "database/Cl.h"
#include "database/Nvcc.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cudactx::database {

/// The value for -x; empty if the extension is not C, C++ or CUDA.
static StringRef languageOf(StringRef Path) {
  StringRef Extension = sys::path::extension(Path);
  if (Extension == ".c" || Extension == ".i")
    return "c";
  if (Extension == ".cu" || Extension == ".cuh")
    return "cuda";
  if (is_contained({".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CC", ".CPP",
                    ".CXX", ".C++", ".ii", ".cppm", ".ccm", ".cxxm", ".c++m",
                    ".ixx"},
                   Extension))
    return "c++";
  return "";
}

bool isHeader(StringRef Path) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".h++", ".H", ".cuh",
                       ".inl", ".ipp", ".tpp", ".txx", ".tcc", ".inc"},
                      sys::path::extension(Path));
}

static bool isStepOfNvcc(const Command &C) {
  const Arguments &Args = C.CommandLine;
  return sys::path::filename(C.Filename).starts_with("tmpxft_") ||
         is_contained(Args, "-cc1") ||
         (is_contained(Args, "-D__NVCC__") && is_contained(Args, "-E"));
}

bool isSourceCommand(const Command &C) {
  if (isStepOfNvcc(C))
    return false;
  if (!languageOf(C.Filename).empty() || isHeader(C.Filename))
    return true;
  for (ArrayRef<std::string> Rest = C.CommandLine; !Rest.empty();
       Rest = Rest.drop_front()) {
    StringRef Language = Rest.front();
    if (is_contained({"/TP", "/TC", "-TP", "-TC"}, Language))
      return true;
    if (!Language.consume_front("-x") && !Language.consume_front("--x") &&
        !Language.consume_front("--language"))
      continue;
    Language = Language.empty() && Rest.size() > 1 ? StringRef(Rest[1])
                                                   : Language.ltrim('=');
    Language.consume_back("-header") || Language.consume_back("-module");
    if (is_contained({"c", "c++", "cu", "cuda"}, Language))
      return true;
  }
  return false;
}

bool mayBeSourceCommand(const Command &C) {
  std::string Extension = sys::path::extension(C.Filename).lower();
  return !isStepOfNvcc(C) &&
         !is_contained({".s",     ".sx",     ".asm",  ".nasm", ".ptx",
                        ".cubin", ".fatbin", ".o",    ".rc",   ".f",
                        ".for",   ".f77",    ".f90",  ".f95",  ".f03",
                        ".f08",   ".cuf",    ".ispc", ".rs",   ".swift"},
                       Extension);
}

/// The words of the script in `sh -c SCRIPT`, or else \p Args.
static Arguments unwrapShell(const Arguments &Args) {
  static const Regex Shell("^(ba|da|z)?sh$"), Script("^-[a-z]*c$");
  if (Args.size() > 2 && Shell.match(programName(Args[0])) &&
      Script.match(Args[1]))
    return splitWords(Args[2]);
  return Args;
}

/// The words of a variable that is set among \p Launchers.
static Arguments wordsOf(StringRef Variable, ArrayRef<std::string> Launchers) {
  for (StringRef Arg : reverse(Launchers))
    if (auto [Name, Value] = Arg.split('='); Name == Variable)
      return splitWords(Value);
  return {};
}

/// Drops what stands before the compiler, such as ccache or `cmake -E env`.
static ArrayRef<std::string> dropLaunchers(ArrayRef<std::string> Args) {
  // Its first argument compiles only what depends on Kokkos.
  if (Args.size() > 2 && programName(Args[0]) == "kokkos_launch_compiler" &&
      !is_contained(Args, "-DKOKKOS_DEPENDENCE"))
    Args = Args.drop_front(2);
  // Any other program that has an option is taken for the compiler.
  static const Regex Utility(
      "^(cmake|env|ionice|libtool|nice|python[0-9.]*|(ba)?sh|time|timeout)$");
  bool HasOptions = !Args.empty() && Utility.match(programName(Args[0]));
  static const Regex Compiler(
      R"(^(.*-)?(nvcc|nvcc_wrapper|clang|clang\+\+|cl|gcc|g\+\+|cc|c\+\+)(-[0-9.]+)?$)");
  for (ArrayRef<std::string> Rest = Args; !Rest.empty();
       Rest = Rest.drop_front()) {
    StringRef Arg = Rest.front();
    if (Arg.starts_with("-") && (!HasOptions || Arg == "-c" || Arg == "-x"))
      break;
    if (!Arg.split('=').second.empty() && !Arg.split('=').first.contains('/'))
      continue;
    if (Compiler.match(programName(Arg)))
      return Rest;
  }
  // A compiler of another name is known only by a launcher that precedes it.
  auto IsLauncher = [](StringRef Arg) {
    return is_contained(
               {"ccache", "sccache", "buildcache", "distcc", "icecc", "env"},
               programName(Arg)) ||
           (Arg.contains('=') && !Arg.split('=').first.contains('/'));
  };
  while (Args.size() > 1 && IsLauncher(Args[0]) &&
         !StringRef(Args[1]).starts_with("-"))
    Args = Args.drop_front();
  return Args;
}

/// A wrapper script can have any name, so also look for nvcc-only options.
static bool isNvcc(ArrayRef<std::string> Args) {
  StringRef Name = sys::path::filename(Args.front());
  // Bazel's wrapper in TensorFlow and XLA gives `-x cuda` to nvcc.
  return Name.contains("nvcc") ||
         (Name == "crosstool_wrapper_driver_is_not_gcc" &&
          is_contained(Args, "cuda")) ||
         any_of(Args, [](StringRef Arg) {
           return is_contained({"-forward-unknown-to-host-compiler", "-gencode",
                                "--generate-code", "-ccbin", "--options-file"},
                               Arg.split('=').first);
         });
}

bool isNvccCommand(const Command &C) {
  Arguments Words = unwrapShell(C.CommandLine);
  return !Words.empty() && isNvcc(dropLaunchers(Words));
}

bool isCudaLanguage(const Command &C) {
  return is_contained(C.CommandLine, "--cuda-host-only");
}

bool isFromNvcc(const Command &C) {
  return is_contained(C.CommandLine, "-D__CUDACC_VER_BUILD__=0") ||
         is_contained(C.CommandLine, "__CUDACC_VER_BUILD__=0");
}

/// Translating a command again splits `-DNAME` in two.
static bool defines(const Command &C, StringRef Macro) {
  return any_of(C.CommandLine, [&](StringRef Arg) {
    Arg.consume_front("-D");
    return Arg.split('=').first == Macro;
  });
}

bool isFromGcc(const Command &C) { return defines(C, GccVersionMacro); }

bool isForWindows(const Command &C) { return defines(C, MsvcVersionMacro); }

static std::string chooseLanguage(const HostFlags &Flags, StringRef File) {
  if (!Flags.Language.empty())
    return Flags.Language;
  if (languageOf(File) == "cuda")
    return "cuda";
  // Clang would compile a module twice, and does not know every suffix.
  if (StringRef Language = languageOf(File);
      !Language.empty() &&
      !is_contained({".c", ".cc", ".cpp", ".cxx"}, sys::path::extension(File)))
    return Language.str();
  if (!isHeader(File))
    return "";
  bool IsC = any_of(Flags.Kept, [](StringRef Flag) {
    return Flag.starts_with("-std=") && !Flag.contains("++");
  });
  return IsC ? "c-header" : "c++-header";
}

static bool compilesC(const Arguments &Args, StringRef Language,
                      StringRef File) {
  if (!Language.empty())
    return Language == "c" || Language == "c-header";
  return languageOf(File) == "c" && !is_contained(Args, "--driver-mode=g++");
}

/// A bare name is left for a search of the PATH.
static std::string locateProgram(StringRef Name, StringRef Directory) {
  return Name.contains('/') ? absolutePath(Name, Directory) : Name.str();
}

std::optional<Toolkit> Translator::findToolkit(const HostFlags &Flags,
                                               StringRef Nvcc,
                                               StringRef Directory) {
  if (!Flags.CudaPath.empty()) {
    std::string Folder = absolutePath(Flags.CudaPath, Directory);
    // Keep an invalid path, so that Clang reports it.
    return Toolkits.at(Folder).value_or(Toolkit{Folder});
  }
  if (!Nvcc.empty())
    if (auto Found = Toolkits.ofCompiler(locateProgram(Nvcc, Directory)))
      return Found;
  for (const std::string &Folder : Flags.IncludeFolders)
    if (auto Found = Toolkits.at(
            sys::path::parent_path(absolutePath(Folder, Directory))))
      return Found;
  return Toolkits.installed();
}

void Translator::addToolkitHeaders(const Toolkit &Cuda, Arguments &Args) {
  for (StringRef Below : {"/include", "/include/cccl"}) {
    std::string Folder = Cuda.Root + Below.str();
    // Naming /usr/include would put it before the C++ library's wrappers.
    if (Folder != "/usr/include" && Files.exists(Folder))
      Args.insert(Args.end(), {"-isystem", Folder});
  }
}

void Translator::addCudaLanguage(const std::optional<Toolkit> &Cuda,
                                 Arguments &Args) {
  Args.insert(Args.end(),
              {"--cuda-host-only", "-nocudalib", "--no-cuda-version-check",
               "-Wno-unknown-cuda-version"});
  if (!Cuda)
    return;
  Args.push_back("--cuda-path=" + Cuda->Root);
  if (!Cuda->Version || Files.exists(Cuda->Root + "/bin") ||
      is_contained(Args, "-nocudainc") || is_contained(Args, "-nogpuinc"))
    return;
  // Clang does not detect a headers-only toolkit, so set it up by hand.
  Args.insert(Args.end(), {"-nocudainc", "-include",
                           "__clang_cuda_runtime_wrapper.h", "-Xclang",
                           ("-target-sdk-version=" + Twine(Cuda->major()) +
                            "." + Twine(Cuda->minor()))
                               .str()});
}

/// In Clang every lambda can be called from either side.
static void addLambdaTraits(Arguments &Args) {
  for (StringRef Trait : {"device_lambda_closure_type(...)=false",
                          "device_lambda_with_preserved_return_type(...)=false",
                          "host_device_lambda_closure_type(T)=__is_class(T)"})
    Args.push_back("-D__nv_is_extended_" + Trait.str());
}

static void addArchitectures(const NvccCommand &Nvcc,
                             const std::optional<Toolkit> &Cuda,
                             Arguments &Args) {
  std::string List;
  for (unsigned Number : Nvcc.Architectures)
    List += (List.empty() ? "" : ",") + std::to_string(Number * 10);
  // nvcc's default also stands in for `native` and `all`.
  if (List.empty())
    List = Cuda && Cuda->major() < 13 ? "520" : "750";
  Args.push_back("-D__CUDA_ARCH_LIST__=" + List);
}

void Translator::addGccVersion(StringRef Compiler, Arguments &Args) {
  if (StringRef Folder = Gccs.ofCompiler(Compiler); !Folder.empty())
    Args.push_back(
        ("-D" + GccVersionMacro + "=" + sys::path::filename(Folder)).str());
}

/// By default Clang picks the newest GCC, whose C++ headers are often missing
/// or unsupported by the toolkit.
void Translator::addGccFolder(StringRef Compiler, Arguments &Args) {
  for (StringRef Arg : Args)
    if (Arg.starts_with("--gcc-") || Arg.starts_with("--sysroot"))
      return;
  if (const std::string &Folder = Gccs.ofCompiler(Compiler); !Folder.empty())
    Args.push_back("--gcc-install-dir=" + Folder);
}

/// Clang's omp.h is in a package of its own, which users of GCC lack. GCC's
/// folder is not always added, since its stdatomic.h would replace Clang's.
void Translator::addOpenMpHeaders(StringRef File, bool IsC, Arguments &Args) {
  if (IsC || !is_contained(Args, "-fopenmp"))
    if (auto Source = Files.getBufferForFile(File);
        !Source || !(*Source)->getBuffer().contains("<omp.h>"))
      return;
  if (std::string Folder = Gccs.newestWithOpenMp(); !Folder.empty())
    Args.insert(Args.end(), {"-idirafter", Folder + "/include",
                             "-D__malloc__(...)=__malloc__"});
}

Expected<Command> Translator::translate(const Command &Original,
                                        const Arguments &Before,
                                        const Arguments &After,
                                        const Arguments &Removed) {
  Arguments Words = unwrapShell(Original.CommandLine);
  ArrayRef<std::string> Line = dropLaunchers(Words);
  if (Line.empty())
    return createStringError("its command is empty");
  bool IsNvcc = isNvcc(Line);
  Arguments Given = Line.drop_front();
  if (IsNvcc) {
    ArrayRef<std::string> Launchers = ArrayRef(Words).drop_back(Line.size());
    Arguments First = wordsOf("NVCC_PREPEND_FLAGS", Launchers);
    Given.insert(Given.begin(), First.begin(), First.end());
    append_range(Given, wordsOf("NVCC_APPEND_FLAGS", Launchers));
  }
  Expected<Arguments> Expanded =
      expandFiles(Given, IsNvcc, Original.Directory, Files);
  if (!Expanded)
    return Expanded.takeError();
  erase_if(*Expanded,
           [&](const std::string &Arg) { return is_contained(Removed, Arg); });

  // Clang looks for the C++ library near the compiler, and takes the target
  // from its name.
  std::string File = absolutePath(Original.Filename, Original.Directory);
  Arguments Args = {Line.front()};
  std::string HostCompiler = Line.front();
  NvccCommand Nvcc;
  if (IsNvcc) {
    Nvcc = readNvccOptions(Line.front(), *Expanded);
    // The host compiler may have options files of its own.
    if (Error Unreadable = expandFiles(Nvcc.HostFlags, /*IsNvcc=*/false,
                                       Original.Directory, Files)
                               .moveInto(*Expanded))
      return Unreadable;
    HostCompiler = Nvcc.HostCompiler.empty() ? "gcc" : Nvcc.HostCompiler;
    bool IsProgram = sys::path::filename(Nvcc.HostCompiler).contains("++");
    Args = {languageOf(File) == "c" ? "clang"
            : IsProgram             ? Nvcc.HostCompiler
                                    : "clang++"};
    // Kokkos's wrapper has nvcc take C++ for CUDA.
    if (programName(Line.front()) == "nvcc_wrapper" &&
        languageOf(File) == "c++")
      Expanded->insert(Expanded->begin(), {"-x", "cuda"});
  } else if (isCl(Line.front()) ||
             is_contained(*Expanded, "--driver-mode=cl")) {
    *Expanded = readClOptions(*Expanded, Original.Filename);
    Args = {"clang"};
    HostCompiler = "cl";
  }
  Expanded->insert(Expanded->begin(), Before.begin(), Before.end());
  append_range(*Expanded, After);
  HostFlags Flags = readHostFlags(*Expanded);
  append_range(Args, Flags.Kept);
  clang::tooling::addTargetAndModeForProgramName(Args, Arguments(Args).front());

  std::string Language = chooseLanguage(Flags, File);
  bool IsC = compilesC(Args, Language, File);
  // GCC only warns of `-std=c++17` for a C file, and Clang refuses it.
  erase_if(Args, [&](StringRef Flag) {
    return Flag.starts_with("-std=") && Flag.contains("++") == IsC;
  });
  bool IsCuda = Language == "cuda";
  std::optional<Toolkit> Cuda;
  if (IsNvcc || IsCuda)
    Cuda = findToolkit(Flags, IsNvcc ? Line.front() : "", Original.Directory);
  if (Cuda)
    addToolkitHeaders(*Cuda, Args);
  if (Cuda && IsNvcc)
    Args.insert(Args.end(),
                {"-D__CUDACC_VER_MAJOR__=" + std::to_string(Cuda->major()),
                 "-D__CUDACC_VER_MINOR__=" + std::to_string(Cuda->minor()),
                 "-D__CUDACC_VER_BUILD__=0"});
  if (IsCuda)
    addCudaLanguage(Cuda, Args);
  if (IsCuda && IsNvcc) {
    addLambdaTraits(Args);
    addArchitectures(Nvcc, Cuda, Args);
  }
  addGccVersion(locateProgram(HostCompiler, Original.Directory), Args);
  // Visual Studio 2022's, which Clang also assumes when it cannot ask.
  if (isCl(HostCompiler))
    Args.push_back(("-D" + MsvcVersionMacro + "=1933").str());
  if (!IsC)
    addGccFolder(locateProgram(HostCompiler, Original.Directory), Args);
  addOpenMpHeaders(File, IsC, Args);
  if (!Language.empty())
    Args.insert(Args.end(), {"-x", Language});
  Args.insert(Args.end(), {"-c", File});
  return Command(Original.Directory, File, std::move(Args), "");
}

Command Translator::commandFor(StringRef File, StringRef Directory,
                               ArrayRef<std::string> Flags) {
  Arguments Args = {"clang"};
  append_range(Args, Flags);
  if (std::optional<Toolkit> Cuda =
          findToolkit(readHostFlags(Flags), "", Directory))
    for (const char *Below : {"/include", "/include/cccl"})
      if (Files.exists(Cuda->Root + Below))
        Args.insert(Args.end(), {"-idirafter", Cuda->Root + Below});
  Args.push_back(File.str());
  return Command(Directory, File, std::move(Args), "");
}

} // namespace cudactx::database
