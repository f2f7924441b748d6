/* What every generated program includes. */

#ifndef ORACLE_PROGRAM_H
#define ORACLE_PROGRAM_H

#include "api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The checks see no bodies for these, and the model tries every result. */
int ready(void);  /* 0 or 1 */
int rounds(void); /* 0, 1 or 2 */
void step(void);
void complain(const char *what);

/* Two facts about the source that a run cannot show. Only the model sees them.
   KEPT_FOR_GOOD follows the retain of a once-only cache. RUNTIME_TEARDOWN opens
   the function that closes an object with runtime resources, and is given 1 if
   that is a destructor or frees the object. */
#ifdef ORACLE_RUN
void modelKeptForGood(CUcontext *Cache);
void modelRuntimeTeardown(int Frees);
#define KEPT_FOR_GOOD(cache) modelKeptForGood(&(cache))
#define RUNTIME_TEARDOWN(frees) modelRuntimeTeardown(frees)
#else
#define KEPT_FOR_GOOD(cache) ((void)0)
#define RUNTIME_TEARDOWN(frees) ((void)0)
#endif

#ifdef __cplusplus
}

struct Failure {};

template <typename Action> struct AtScopeExit {
  Action action;
  ~AtScopeExit() { action(); }
};
template <typename Action> AtScopeExit(Action) -> AtScopeExit<Action>;
#endif

#define MUST(call)                                                             \
  do {                                                                         \
    if ((call) != 0)                                                           \
      exit(1);                                                                 \
  } while (0)

#define LOG(call)                                                              \
  do {                                                                         \
    if ((call) != 0)                                                           \
      complain(#call);                                                         \
  } while (0)

#define TRY(call)                                                              \
  do {                                                                         \
    if ((call) != 0)                                                           \
      return -1;                                                               \
  } while (0)

#define TRY_OR_GOTO(call, label)                                               \
  do {                                                                         \
    if ((call) != 0) {                                                         \
      failed = 1;                                                              \
      goto label;                                                              \
    }                                                                          \
  } while (0)

#endif
