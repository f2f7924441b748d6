// Filters a command line with the help of Clang's own table of options.

#include "database/HostFlags.h"
#include "support/Compat.h"
#include CUDACTX_DRIVER_OPTIONS_HEADER
#include "llvm/Option/ArgList.h"

using namespace llvm;
using namespace CUDACTX_DRIVER_OPTIONS_NAMESPACE;

namespace cudactx::database {

/// Options that write files, load code, or only affect stages after parsing.
/// Many of them take values in GCC that Clang rejects.
static bool isIrrelevant(const opt::Option &O) {
  using namespace options;
  for (ID Group : {OPT_Action_Group,
                   OPT_M_Group,
                   OPT_Diag_Group,
                   OPT_DebugInfo_Group,
                   OPT_Link_Group,
                   OPT_pedantic_Group,
                   OPT_d_Group,
                   OPT_clang_ignored_f_Group,
                   OPT_clang_ignored_m_Group,
                   OPT_clang_ignored_gcc_optimization_f_Group,
                   OPT_o,
                   OPT_w,
                   OPT_v,
                   OPT_H,
                   OPT__HASH_HASH_HASH,
                   OPT__DASH_DASH,
                   OPT_mllvm,
                   OPT_Wa_COMMA,
                   OPT_include_pch,
                   OPT_resource_dir,
                   OPT_resource_dir_EQ,
                   OPT__param,
                   OPT_pipe,
                   OPT_save_temps_EQ,
                   OPT_save_stats_EQ,
                   OPT__serialize_diags,
                   OPT_offload_arch_EQ,
                   OPT_offload_device_only,
                   OPT_offload_host_device,
                   OPT_offload_host_only})
    if (O.matches(Group))
      return true;
  for (StringRef Prefix : {"fplugin",
                           "fpass-plugin",
                           "fprofile",
                           "fcoverage",
                           "ftest-coverage",
                           "flto",
                           "fsanitize",
                           "fno-sanitize",
                           "ftime-",
                           "fdiagnostics",
                           "fcolor-",
                           "fmessage-length",
                           "fdebug-",
                           "fcf-protection",
                           "fmodules-ts",
                           "fstack-",
                           "fsave-optimization",
                           "fproc-stat",
                           "fcrash-diagnostics",
                           "ferror-limit",
                           "fexec-charset",
                           "finput-charset",
                           "fexcess-precision",
                           "ffp-",
                           "mtune",
                           "mfpmath",
                           "mtls-",
                           "mindirect-branch",
                           "mfunction-return",
                           "mstack-protector",
                           "mrecord-mcount",
                           "specs",
                           "gen-",
                           "Xcuda-",
                           "Xarch_device"})
    if (O.getName().starts_with(Prefix))
      return true;
  return O.hasFlag(Unsupported) || O.hasFlag(LinkerInput) ||
         O.getKind() == opt::Option::UnknownClass ||
         O.getKind() == opt::Option::InputClass;
}

/// Another compiler's precompiled headers and plugins are of no use. CMake
/// passes the header's text too, with -include.
static bool isForeignPair(StringRef FrontendOption) {
  return is_contained({"-include-pch", "-load", "-plugin", "-add-plugin"},
                      FrontendOption) ||
         FrontendOption.starts_with("-plugin-arg-");
}

HostFlags readHostFlags(ArrayRef<std::string> Args) {
  using namespace options;
  SmallVector<const char *> Pointers;
  for (const std::string &Arg : Args)
    Pointers.push_back(Arg.c_str());
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  opt::InputArgList Parsed = getDriverOptTable().ParseArgs(
      Pointers, MissingIndex, MissingCount, opt::Visibility(ClangOption));

  HostFlags Flags;
  bool SkipsNext = false;
  for (const opt::Arg *A : Parsed) {
    const opt::Option &O = A->getOption();
    StringRef Value = A->getNumValues() ? A->getValue() : "";
    if (O.matches(OPT_Xclang) &&
        (SkipsNext || isForeignPair(Value) || Value == "-emit-pch")) {
      SkipsNext = !SkipsNext && isForeignPair(Value);
    } else if (O.matches(OPT_x)) {
      Flags.Language = Value == "none" ? "" : Value.str();
    } else if (O.matches(OPT_cuda_path_EQ)) {
      Flags.CudaPath = Value.str();
    } else if (!isIrrelevant(O) &&
               !(O.matches(OPT_Wp_COMMA) && Value.starts_with("-M"))) {
      opt::ArgStringList Rendered;
      A->render(Parsed, Rendered);
      append_range(Flags.Kept, Rendered);
      if (O.matches(OPT_I) || O.matches(OPT_isystem))
        Flags.IncludeFolders.push_back(Value.str());
    }
  }
  return Flags;
}

} // namespace cudactx::database
