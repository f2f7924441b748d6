// Matches the arguments of a Python call with the parameters of a C function.

#include "python/Signature.h"
#include "python/Program.h"

using namespace llvm;

namespace cudactx::python {

Signature::Signature(StringRef Name, size_t ArgumentCount, bool IsBinding) {
  ArrayRef<api::Row> Rows =
      api::findRows(api::withoutVersion(Name.rsplit('.').second));
  // The table does not say which plain pointers are outputs.
  for (StringRef Outputs : {IsBinding ? "O" : "", IsBinding ? "Op" : ""})
    for (const api::Row &Row : Rows) {
      Given.clear();
      size_t Count = 0;
      for (char Letter : Row.Parameters)
        Given.push_back(Outputs.contains(Letter) ? std::nullopt
                                                 : std::optional(Count++));
      if (Count != ArgumentCount)
        continue;
      Api = Row.semantics();
      Letters = Row.Parameters;
      HasOtherOutputs = Outputs.contains('p');
      return;
    }
  Api = Rows.front().semantics();
  Letters = Rows.front().Parameters;
  Given.assign(Letters.size(), std::nullopt);
  HasOtherOutputs = true;
}

StringRef Signature::outputType() const {
  return Api.changesOwnership() || Api.Does == api::Effect::GetCurrent
             ? DriverContext
             : Handle;
}

} // namespace cudactx::python
