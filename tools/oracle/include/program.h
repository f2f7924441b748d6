/* What every generated program includes. */

#ifndef ORACLE_PROGRAM_H
#define ORACLE_PROGRAM_H

#include "api.h"
/* The model itself has the real standard library. */
#if defined(__cplusplus) && !defined(ORACLE_MODEL)
#include "containers.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The checks see no bodies for these, and the model tries every result. */
int ready(void);  /* 0 or 1 */
int rounds(void); /* 0, 1 or 2 */
void step(void);
void complain(const char *what);

/* What a launch takes. */
extern const char kernel[];
extern const dim3 single;

/* What the variants add to a program: loggers, and values for padding. */
typedef enum Level { LEVEL_DEBUG, LEVEL_INFO, LEVEL_ERROR } Level;
void log_line(const char *format, ...);
void log_at(Level level, const char *format, ...);
void trace_level(Level level);
void tally(int number);
void tally_long(unsigned long number);
void tally_size(size_t number);
extern int settings[64];

/* What a program needs to tell the primary context from a created one. */
void observe(int value);
extern CUcontext callers_context;
extern int host_word;
/* Stands for a synchronise that a fix has added, which is not work. */
CUresult modelWait(void);

/* Facts about the source that a run cannot show. Only the model sees them.
   BALANCED opens a function that is meant to give back all that it acquires.
   PART_OF opens one that opens or closes an object, with its type's number.
   RUNTIME_TEARDOWN opens one that closes an object with runtime resources.
   KEPT_FOR_GOOD follows the retain of a once-only cache.
   OWES_RESTORE precedes a selection that saves no device, and ought to. */
#ifdef ORACLE_RUN
int modelEnterBalanced(void);
void modelLeaveBalanced(int *Unused);
void modelPartOf(unsigned Type);
void modelRuntimeTeardown(void);
void modelKeptForGood(CUcontext *Cache);
void modelOwesRestore(void);
#define BALANCED()                                                             \
  __attribute__((cleanup(modelLeaveBalanced))) int modelFrame =                \
      modelEnterBalanced()
#define PART_OF(type) modelPartOf(type)
#define RUNTIME_TEARDOWN() modelRuntimeTeardown()
#define KEPT_FOR_GOOD(cache) modelKeptForGood(&(cache))
#define OWES_RESTORE() modelOwesRestore()
#else
#define BALANCED() ((void)0)
#define PART_OF(type) ((void)0)
#define RUNTIME_TEARDOWN() ((void)0)
#define KEPT_FOR_GOOD(cache) ((void)0)
#define OWES_RESTORE() ((void)0)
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
