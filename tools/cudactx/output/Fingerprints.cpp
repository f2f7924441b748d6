// Names findings, so that a code host can follow them from run to run.

#include "findings/Baseline.h"
#include "ir/Summaries.h"
#include "output/Output.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudactx::runner {

std::vector<std::string> fingerprints(const OutputData &Data) {
  std::vector<std::string> Names;
  std::map<uint64_t, unsigned> Occurrences;
  for (const Result &R : Data.Results) {
    BaselineEntry I =
        BaselineEntry::of(R.Shown, Data.ProjectFolder, Data.Files);
    uint64_t Hash =
        ir::hashContents(join_items('\n', I.Check, I.File, I.Function, I.Code));
    Names.push_back(utohexstr(Hash, /*LowerCase=*/true) + ":" +
                    utostr(++Occurrences[Hash]));
  }
  return Names;
}

} // namespace cudactx::runner
