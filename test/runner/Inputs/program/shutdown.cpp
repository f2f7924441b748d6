#include "session.h"

Session::~Session() {
  cuCtxDestroy(context);
}
