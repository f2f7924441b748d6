// A pool of forked workers. Each runs many tasks, since starting Clang is
// expensive, and is replaced if it dies.

#include "base/Workers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <cassert>
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

using namespace llvm;

namespace cudactx::runner {

static bool sendAll(int Socket, const void *Data, size_t Size) {
  for (const char *Next = static_cast<const char *>(Data); Size;) {
    ssize_t Sent =
        sys::RetryAfterSignal(-1, ::send, Socket, Next, Size, MSG_NOSIGNAL);
    if (Sent <= 0)
      return false;
    Next += Sent;
    Size -= Sent;
  }
  return true;
}

static bool receiveAll(int Socket, void *Data, size_t Size) {
  for (char *Next = static_cast<char *>(Data); Size;) {
    ssize_t Received = sys::RetryAfterSignal(-1, ::read, Socket, Next, Size);
    if (Received <= 0)
      return false;
    Next += Received;
    Size -= Received;
  }
  return true;
}

namespace {

struct Worker {
  pid_t Process = -1;
  int Socket = -1;
  size_t Task = 0;
};

class Pool {
public:
  Pool(size_t Count, function_ref<std::string(size_t)> Task,
       function_ref<void(size_t, Expected<std::string>)> Done)
      : Count(Count), Task(Task), Done(Done) {}

  void run(unsigned Jobs) {
    while (Next < Count || !Workers.empty()) {
      while (Next < Count && Workers.size() < Jobs)
        if (Error Failure = startWorker()) {
          // If no more workers can start, continue with the existing ones.
          if (Workers.empty()) {
            Done(Next++, std::move(Failure));
          } else {
            consumeError(std::move(Failure));
            Jobs = Workers.size();
          }
        }
      collectResults();
    }
  }

private:
  static Error cannotStart() {
    return createStringError("cannot start a worker: " + sys::StrError());
  }

  Error startWorker() {
    int Ends[2];
    if (::socketpair(AF_UNIX, SOCK_STREAM, 0, Ends))
      return cannotStart();
    outs().flush();
    pid_t Runner = ::getpid(), Process = ::fork();
    if (Process == 0) {
      // A worker that is stuck in a task would not see its socket close.
      ::prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (::getppid() != Runner)
        ::_exit(0);
      ::close(Ends[0]);
      serve(Ends[1]);
    }
    Error Failure = Process < 0 ? cannotStart() : Error::success();
    ::close(Ends[1]);
    if (Failure) {
      ::close(Ends[0]);
      return Failure;
    }
    Workers.push_back({Process, Ends[0]});
    giveTask(Workers.back());
    return Error::success();
  }

  /// The worker's main loop. It ends when the socket closes.
  [[noreturn]] void serve(int Socket) {
    for (const Worker &Other : Workers)
      ::close(Other.Socket);
    sys::unregisterHandlers();
    for (size_t Index = 0; receiveAll(Socket, &Index, sizeof Index);) {
      std::string Result = Task(Index);
      size_t Size = Result.size();
      if (!sendAll(Socket, &Size, sizeof Size) ||
          !sendAll(Socket, Result.data(), Size))
        break;
    }
    ::_exit(0);
  }

  /// A dead worker is detected later, when its result is read.
  void giveTask(Worker &W) {
    assert(Next < Count && "no task is left");
    W.Task = Next++;
    sendAll(W.Socket, &W.Task, sizeof W.Task);
  }

  void collectResults() {
    std::vector<pollfd> Sockets;
    Sockets.reserve(Workers.size());
    for (const Worker &W : Workers)
      Sockets.push_back({W.Socket, POLLIN, 0});
    if (Sockets.empty() || ::poll(Sockets.data(), Sockets.size(), -1) <= 0)
      return;
    for (auto [W, Socket] : zip(Workers, Sockets))
      if (Socket.revents)
        collectResult(W);
    erase_if(Workers, [](const Worker &W) { return W.Socket < 0; });
  }

  void collectResult(Worker &W) {
    size_t Finished = W.Task;
    size_t Size = 0;
    bool IsAlive = receiveAll(W.Socket, &Size, sizeof Size);
    std::string Result(IsAlive ? Size : 0, '\0');
    if (!IsAlive || !receiveAll(W.Socket, Result.data(), Size)) {
      Done(Finished, createStringError(describeEnd(stop(W))));
      return;
    }
    if (Next < Count)
      giveTask(W);
    else
      stop(W);
    Done(Finished, std::move(Result));
  }

  static int stop(Worker &W) {
    ::close(std::exchange(W.Socket, -1));
    int Status = 0;
    sys::RetryAfterSignal(-1, ::waitpid, W.Process, &Status, 0);
    return Status;
  }

  static std::string describeEnd(int Status) {
    if (!WIFSIGNALED(Status))
      return "the worker crashed (exit code " +
             std::to_string(WEXITSTATUS(Status)) + ")";
    if (WTERMSIG(Status) == SIGALRM)
      return "it took too long; raise --unit-timeout, or leave it out with "
             "--exclude";
    if (WTERMSIG(Status) == SIGKILL)
      return "the worker was killed, perhaps for lack of memory; try a lower "
             "-j";
    return std::string("the worker crashed (") + ::strsignal(WTERMSIG(Status)) +
           ")";
  }

  size_t Count;
  size_t Next = 0;
  function_ref<std::string(size_t)> Task;
  function_ref<void(size_t, Expected<std::string>)> Done;
  std::vector<Worker> Workers;
};

} // namespace

TimeLimit::TimeLimit(unsigned Seconds) {
  std::signal(SIGALRM, SIG_DFL);
  ::alarm(Seconds);
}

TimeLimit::~TimeLimit() { ::alarm(0); }

void outliveRunner() {
  ::prctl(PR_SET_PDEATHSIG, 0);
  ::setsid();
}

void runInWorkers(size_t Count, unsigned Jobs,
                  function_ref<std::string(size_t)> Task,
                  function_ref<void(size_t, Expected<std::string>)> Done) {
  assert(Jobs > 0 && "the pool would never finish");
  Pool(Count, Task, Done).run(Jobs);
}

} // namespace cudactx::runner
