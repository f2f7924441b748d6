// Preloaded into the runner, this disturbs the second of its renames.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pid_t runner;
static int renames;

__attribute__((constructor)) static void start(void) { runner = getpid(); }

int rename(const char *from, const char *to) {
  if (++renames == 2) {
    if (strcmp(getenv("SECOND_RENAME"), "fails") == 0) {
      errno = EBUSY;
      return -1;
    }
    kill(runner, SIGKILL);
  }
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
