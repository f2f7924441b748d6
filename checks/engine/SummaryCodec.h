// Turns the analysis of a function into bytes that hold no id and no pointer of
// this run, and back.

#ifndef CUDACTX_ENGINE_SUMMARYCODEC_H
#define CUDACTX_ENGINE_SUMMARYCODEC_H

#include "engine/AnalysisResults.h"
#include "engine/SummaryKeys.h"

namespace cudactx::engine {

class SummaryCodec {
public:
  SummaryCodec(Engine &E, SummaryKeys &Keys) : E(E), Keys(Keys) {}

  /// Encodes the summary of \p F, its results and the chains that it has added
  /// to CallChainTable::withEffect(). Fails if they name something that another
  /// run could not find.
  std::optional<std::string> encode(ir::FunctionId F, FunctionResults &Found,
                                    llvm::ArrayRef<ChainId> WithEffect);
  /// Fills in the summary of \p F and \p Found, unless the bytes do not fit.
  bool decode(ir::FunctionId F, llvm::StringRef Bytes, FunctionResults &Found);

private:
  class Encoder;
  class Decoder;

  /// Where a location is in the IR. Each block's terminator is numbered after
  /// its operations, and the function's own location has no block.
  struct Position {
    ir::FunctionId In = ir::NoFunction;
    ir::BlockId Block = ir::NoBlock;
    uint32_t Index = 0;
  };

  void indexLocations(ir::FunctionId From);

  Engine &E;
  SummaryKeys &Keys;
  llvm::DenseMap<const ir::Location *, Position> Positions;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_SUMMARYCODEC_H
