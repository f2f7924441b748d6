// The manual's page for each check, which is built into the program.

#include "CheckPages.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace cudactx::runner {

StringRef findCheckPage(StringRef Name) {
  Name.consume_front("cudactx-");
  return StringSwitch<StringRef>(Name)
#include "CheckPages.inc"
      .Default("");
}

} // namespace cudactx::runner
