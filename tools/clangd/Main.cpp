// cudactx-clangd: clangd with the checks built in.

#include "Wrap.h"
#include "support/Finding.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include <memory>
#include <optional>

using namespace llvm;

// clangd installs no headers. These are the few declarations needed.
namespace clang::clangd {

int clangdMain(int Argc, char **Argv);
struct PublishDiagnosticsParams;

namespace remote {
/// Stands in for a null std::unique_ptr<SymbolIndex>, with the same ABI.
using NoIndex = std::unique_ptr<char>;

/// The remote index would bring in gRPC.
NoIndex getClient(StringRef /*Address*/, StringRef /*IndexRoot*/) {
  errs() << "cudactx-clangd has no remote index\n";
  return nullptr;
}
} // namespace remote

} // namespace clang::clangd

namespace cudactx {
namespace {

bool isOurs(StringRef CheckName) { return is_contained(CheckNames, CheckName); }

std::string fileUri(StringRef Path) {
  std::string Uri = "file://";
  for (char C : Path)
    Uri += isAlnum(C) || StringRef("/-._").contains(C)
               ? std::string(1, C)
               : "%" + toHex(StringRef(&C, 1));
  return Uri;
}

/// The check's page in the installed manual.
std::optional<std::string> manualPage(StringRef CheckName) {
  std::string Program = sys::fs::getMainExecutable(
      "cudactx-clangd", reinterpret_cast<void *>(&manualPage));
  SmallString<256> Page =
      sys::path::parent_path(sys::path::parent_path(Program));
  sys::path::append(Page, "share/doc/cudactx/docs/checks",
                    CheckName.split('-').second + ".md");
  if (!sys::fs::exists(Page))
    return std::nullopt;
  return fileUri(Page);
}

/// clangd links every check to LLVM's site, which has no page for ours.
void correctLink(json::Object &Diagnostic) {
  StringRef Code = Diagnostic.getString("code").value_or("");
  if (!isOurs(Code) && Code != "clang-tidy-config")
    return;
  if (std::optional<std::string> Page = manualPage(Code))
    Diagnostic["codeDescription"] = json::Object{{"href", *Page}};
  else
    Diagnostic.erase("codeDescription");
}

} // namespace

CUDACTX_WRAP(CLANGD_IS_FAST_CHECK, std::optional<bool>, isFastCheck,
             (StringRef CheckName))

/// clangd runs only the checks that it knows to be fast.
std::optional<bool> wrapped::isFastCheck(StringRef CheckName) {
  return isOurs(CheckName) ? true : real::isFastCheck(CheckName);
}

CUDACTX_WRAP(CLANGD_DIAGNOSTICS_TO_JSON, json::Value, toJSON,
             (const clang::clangd::PublishDiagnosticsParams &Published))

json::Value
wrapped::toJSON(const clang::clangd::PublishDiagnosticsParams &Published) {
  json::Value Message = real::toJSON(Published);
  for (json::Value &Diagnostic :
       *Message.getAsObject()->getArray("diagnostics"))
    correctLink(*Diagnostic.getAsObject());
  return Message;
}

} // namespace cudactx

int main(int Argc, char **Argv) {
  return clang::clangd::clangdMain(Argc, Argv);
}
