// Gives arbitrary bytes to one of the parsers that the project wrote. The
// variable CUDACTX_FUZZ_TARGET says which.

#include "api/Recognize.h"
#include "database/Database.h"
#include "findings/Baseline.h"
#include "fix/Fix.h"
#include "ir/Serialize.h"
#include "parse/ParsedUnit.h"
#include "project/ConfigFile.h"
#include "llvm/ADT/StringSwitch.h"
#include <cstdlib>

using namespace llvm;
using namespace cudactx;

namespace {

void require(bool Holds) {
  if (!Holds)
    std::abort();
}

template <typename T> void discard(Expected<T> Result) {
  consumeError(Result.takeError());
}

/// The first line is a command, and the rest an options file that it may name.
void fuzzCommands(StringRef Bytes) {
  auto [Line, Rest] = Bytes.split('\n');
  vfs::InMemoryFileSystem Files;
  Files.addFile("/src/o", 0, MemoryBuffer::getMemBufferCopy(Rest));
  Files.addFile("/cuda/include/cuda.h", 0,
                MemoryBuffer::getMemBuffer("#define CUDA_VERSION 12040"));
  database::Command Original("/src", "a.cu", database::splitWords(Line), "");
  if (auto Translated =
          expectedToOptional(database::Translator(Files).translate(Original)))
    require(Translated->CommandLine.back() == "/src/a.cu");
}

void fuzzDatabase(StringRef Bytes) {
  if (auto Commands =
          expectedToOptional(database::parseDatabase(Bytes, "/src")))
    database::formatDatabase(*Commands);
}

void fuzzConfiguration(StringRef Bytes) {
  runner::Console Log;
  discard(runner::parseConfigFile(MemoryBufferRef(Bytes, ".clang-tidy"), Log));
}

void fuzzWrappers(StringRef Bytes) {
  auto [Wrappers, Libraries] = Bytes.split('\0');
  if (auto Api =
          expectedToOptional(api::Recognizer::create(Wrappers, Libraries))) {
    api::Callee Call;
    Call.Name = Call.QualifiedName = Wrappers.split(':').first.trim();
    Api->mayRecognize(Call.Name);
    Api->recognize(Call);
  }
}

void fuzzBaseline(StringRef Bytes) {
  if (auto Accepted = expectedToOptional(runner::parseBaseline(Bytes))) {
    std::string Written = runner::formatBaseline(*Accepted);
    require(runner::formatBaseline(cantFail(runner::parseBaseline(Written))) ==
            Written);
  }
}

void fuzzCache(StringRef Bytes) {
  if (auto Unit = expectedToOptional(runner::decodeUnit(Bytes)))
    discard(Unit->load());
  discard(ir::deserialize(Bytes));
  discard(runner::decodeResults(Bytes));
}

/// The bytes are also sealed anew, since no mutation would pass the checksum.
/// Whatever is accepted has to be safe to analyse.
void fuzzSummaries(StringRef Bytes) {
  discard(ir::decodeSummaries(Bytes));
  auto Read = expectedToOptional(
      ir::decodeSummaries(ir::FileFormat{"summaries", 1}.seal(Bytes)));
  if (!Read)
    return;
  std::vector<const ir::Unit *> Units;
  for (const ir::Summaries::Entry &Entry : Read->Entries) {
    std::string Written = ir::serialize(Entry.Lowered);
    require(ir::serialize(cantFail(ir::deserialize(Written))) == Written);
    Units.push_back(&Entry.Lowered);
  }
  rules::Report Report = rules::analyze(Units, {});
  fix::attachFixes(Report, Units, {});
}

using Target = void (*)(StringRef);

Target chooseTarget() {
  const char *Name = std::getenv("CUDACTX_FUZZ_TARGET");
  Target Chosen = StringSwitch<Target>(Name ? Name : "")
                      .Case("commands", fuzzCommands)
                      .Case("database", fuzzDatabase)
                      .Case("configuration", fuzzConfiguration)
                      .Case("wrappers", fuzzWrappers)
                      .Case("baseline", fuzzBaseline)
                      .Case("cache", fuzzCache)
                      .Case("summaries", fuzzSummaries)
                      .Default(nullptr);
  if (!Chosen)
    report_fatal_error("set CUDACTX_FUZZ_TARGET to commands, database, "
                       "configuration, wrappers, baseline, cache or summaries",
                       /*gen_crash_diag=*/false);
  return Chosen;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  static const Target Chosen = chooseTarget();
  Chosen(StringRef(reinterpret_cast<const char *>(Data), Size));
  return 0;
}
