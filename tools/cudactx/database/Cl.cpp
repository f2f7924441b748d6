// Translates cl.exe's options with the help of Clang's own table of them.

#include "database/Cl.h"
#include "support/Compat.h"
#include CUDACTX_DRIVER_OPTIONS_HEADER
#include "llvm/Option/ArgList.h"

using namespace llvm;
using namespace CUDACTX_DRIVER_OPTIONS_NAMESPACE;

namespace cudactx::database {

Arguments readClOptions(ArrayRef<std::string> Args, StringRef File) {
  using namespace options;
  // An absolute path looks like an option.
  SmallVector<const char *> Pointers;
  for (const std::string &Arg : Args)
    if (Arg != File)
      Pointers.push_back(Arg.c_str());
  unsigned MissingIndex = 0, MissingCount = 0;
  opt::InputArgList Parsed = getDriverOptTable().ParseArgs(
      Pointers, MissingIndex, MissingCount, opt::Visibility(CLOption));

  const std::pair<ID, const char *> WithValue[] = {
      {OPT_I, "-I"},
      {OPT_D, "-D"},
      {OPT_U, "-U"},
      {OPT_include, "-include"},
      {OPT_isystem, "-isystem"},
      {OPT__SLASH_imsvc, "-isystem"},
      {OPT_Xclang, "-Xclang"}};
  Arguments Flags = {"-fms-extensions"};
  for (const opt::Arg *A : Parsed) {
    const opt::Option &O = A->getOption();
    StringRef Value = A->getNumValues() ? A->getValue() : "";
    for (auto [Id, Spelling] : WithValue)
      if (O.matches(Id))
        Flags.insert(Flags.end(), {Spelling, Value.str()});
    if (O.matches(OPT__SLASH_std))
      Flags.push_back(Value == "c++latest" ? "-std=c++23"
                      : Value == "clatest" ? "-std=c23"
                                           : "-std=" + Value.str());
    else if (O.matches(OPT__SLASH_TP) || O.matches(OPT__SLASH_TC))
      Flags.insert(Flags.end(), {"-x", O.matches(OPT__SLASH_TP) ? "c++" : "c"});
    else if (O.matches(OPT__SLASH_clang))
      Flags.push_back(Value.str());
  }
  return Flags;
}

} // namespace cudactx::database
