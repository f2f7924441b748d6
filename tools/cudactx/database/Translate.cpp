// Strips compiler launchers, picks the language, and adds the toolkit.

#include "database/Translate.h"
#include "database/Nvcc.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudactx::database {

/// The value for -x; empty if the extension is not C, C++ or CUDA.
static StringRef languageOf(StringRef Path) {
  StringRef Extension = sys::path::extension(Path);
  if (Extension == ".c")
    return "c";
  if (Extension == ".cu" || Extension == ".cuh")
    return "cuda";
  if (is_contained({".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CC", ".CPP"},
                   Extension))
    return "c++";
  return "";
}

bool isHeader(StringRef Path) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".h++", ".H", ".cuh",
                       ".inl", ".ipp", ".tpp", ".txx", ".tcc", ".inc"},
                      sys::path::extension(Path));
}

bool isSourceCommand(const Command &C) {
  const Arguments &Args = C.CommandLine;
  if (sys::path::filename(C.Filename).starts_with("tmpxft_") ||
      is_contained(Args, "-cc1") ||
      (is_contained(Args, "-D__NVCC__") && is_contained(Args, "-E")))
    return false;
  if (!languageOf(C.Filename).empty() || isHeader(C.Filename))
    return true;
  auto Option = find(Args, "-x");
  return Args.end() - Option > 1 &&
         is_contained({"c", "c++", "cu", "cuda"}, Option[1]);
}

/// Drops `env NAME=VALUE`, ccache and the like from the front.
static ArrayRef<std::string> dropLaunchers(ArrayRef<std::string> Args) {
  auto IsLauncher = [](StringRef Arg) {
    return is_contained(
               {"ccache", "sccache", "buildcache", "distcc", "icecc", "env"},
               sys::path::filename(Arg)) ||
           (Arg.contains('=') && !Arg.split('=').first.contains('/'));
  };
  // A launcher that is followed by an option stands for the compiler itself.
  while (Args.size() > 1 && IsLauncher(Args[0]) &&
         !StringRef(Args[1]).starts_with("-"))
    Args = Args.drop_front();
  return Args;
}

/// A wrapper script can have any name, so also look for nvcc-only options.
static bool isNvcc(ArrayRef<std::string> Args) {
  return sys::path::filename(Args.front()).contains("nvcc") ||
         any_of(Args, [](StringRef Arg) {
           return is_contained({"-forward-unknown-to-host-compiler", "-gencode",
                                "--generate-code", "-ccbin", "--options-file"},
                               Arg.split('=').first);
         });
}

bool isNvccCommand(const Command &C) {
  return !C.CommandLine.empty() && isNvcc(dropLaunchers(C.CommandLine));
}

bool isCudaLanguage(const Command &C) {
  return is_contained(C.CommandLine, "--cuda-host-only");
}

static std::string chooseLanguage(const HostFlags &Flags, StringRef File) {
  if (!Flags.Language.empty())
    return Flags.Language;
  if (languageOf(File) == "cuda")
    return "cuda";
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
                                        const Arguments &After) {
  ArrayRef<std::string> Line = dropLaunchers(Original.CommandLine);
  if (Line.empty())
    return createStringError("its command is empty");
  bool IsNvcc = isNvcc(Line);
  Expected<Arguments> Expanded =
      expandFiles(Line.drop_front(), IsNvcc, Original.Directory, Files);
  if (!Expanded)
    return Expanded.takeError();

  // Clang looks for the C++ library near the compiler, and takes the target
  // from its name.
  std::string File = absolutePath(Original.Filename, Original.Directory);
  Arguments Args = {Line.front()};
  std::string HostCompiler = Line.front();
  if (IsNvcc) {
    NvccCommand Nvcc = readNvccOptions(*Expanded);
    *Expanded = std::move(Nvcc.HostFlags);
    HostCompiler = Nvcc.HostCompiler.empty() ? "gcc" : Nvcc.HostCompiler;
    bool IsProgram = sys::path::filename(Nvcc.HostCompiler).contains("++");
    Args = {languageOf(File) == "c" ? "clang"
            : IsProgram             ? Nvcc.HostCompiler
                                    : "clang++"};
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
    Args.insert(Args.end(), {"-idirafter", Cuda->Root + "/include"});
  Args.push_back(File.str());
  return Command(Directory, File, std::move(Args), "");
}

} // namespace cudactx::database
