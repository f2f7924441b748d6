// Translates cl.exe's options with the help of Clang's own table of them.

#include "database/Cl.h"
#include "support/Compat.h"
#include CUDACTX_DRIVER_OPTIONS_HEADER
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace CUDACTX_DRIVER_OPTIONS_NAMESPACE;

namespace cudactx::database {

bool isCl(StringRef Program) {
  return Regex("^(cl|clang-cl(-[0-9.]+)?)$").match(programName(Program));
}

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
      {OPT_D, "-D"}, {OPT_U, "-U"}, {OPT_Xclang, "-Xclang"}};
  const std::pair<ID, const char *> WithPath[] = {
      {OPT_I, "-I"},
      {OPT_include, "-include"},
      {OPT_isystem, "-isystem"},
      {OPT__SLASH_imsvc, "-isystem"}};
  Arguments Flags = {"-fms-extensions"};
  for (const opt::Arg *A : Parsed) {
    const opt::Option &O = A->getOption();
    StringRef Value = A->getNumValues() ? A->getValue() : "";
    for (auto [Id, Spelling] : WithValue)
      if (O.matches(Id))
        Flags.insert(Flags.end(), {Spelling, Value.str()});
    for (auto [Id, Spelling] : WithPath)
      if (O.matches(Id))
        Flags.insert(Flags.end(),
                     {Spelling, sys::path::convert_to_slash(
                                    Value, sys::path::Style::windows)});
    if (O.matches(OPT__SLASH_std))
      Flags.push_back(Value == "c++latest" ? "-std=c++23"
                      : Value == "clatest" ? "-std=c23"
                                           : "-std=" + Value.str());
    else if (O.matches(OPT__SLASH_TP) || O.matches(OPT__SLASH_TC))
      Flags.insert(Flags.end(), {"-x", O.matches(OPT__SLASH_TP) ? "c++" : "c"});
    else if (O.matches(OPT__SLASH_clang))
      Flags.push_back(Value.str());
  }
  const opt::Arg *Runtime = Parsed.getLastArg(OPT__SLASH_M_Group);
  if (Runtime && Runtime->getSpelling().ends_with("d"))
    Flags.push_back("-D_DEBUG");
  return Flags;
}

} // namespace cudactx::database
