// Has Python parse files, in isolation from the project that they belong to.

#include "python/Interpreter.h"
#include "base/Process.h"
#include "ir/Summaries.h"
#include <deque>

using namespace llvm;

namespace cudactx::runner {

Expected<Interpreter> Interpreter::find(StringRef Name, unsigned Jobs) {
  ErrorOr<std::string> Path = sys::findProgramByName(Name);
  if (!Path || !sys::fs::can_execute(*Path))
    return createStringError("cannot find the interpreter '" + Name +
                             "', which is needed to parse Python; install "
                             "Python 3.9 or later, or name it with --python");
  return Interpreter(*Path, Jobs);
}

Error Interpreter::parse(MutableArrayRef<Task> Tasks,
                         const Cache &Store) const {
  auto KeyOf = [](const Task &T) { return "python " + T.Path.str(); };
  auto DigestOf = [](const Task &T) {
    return std::to_string(ir::hashContents(T.Text)) + "\n";
  };
  struct Batch {
    std::string Input;
    std::vector<Task *> Tasks;
  };
  // Less than this takes less time than the start of another interpreter.
  constexpr size_t SmallestBatch = 200'000;
  std::vector<Batch> Batches(1);
  for (Task &T : Tasks) {
    if (std::optional<std::string> Entry = Store.load(KeyOf(T)))
      if (StringRef Answer = *Entry; Answer.consume_front(DigestOf(T)))
        T.IsFromCache =
            !errorToBool(python::ParsedFile::read(Answer).moveInto(*T.Parsed));
    if (T.IsFromCache)
      continue;
    if (Batches.size() < Jobs && Batches.back().Input.size() > SmallestBatch)
      Batches.emplace_back();
    Batch &Least = *min_element(Batches, [](const Batch &A, const Batch &B) {
      return A.Input.size() < B.Input.size();
    });
    Least.Input += std::to_string(T.Text.size()) +
                   (T.Path.ends_with(".ipynb") ? " 1\n" : " 0\n") +
                   T.Text.str();
    Least.Tasks.push_back(&T);
  }

  // -I keeps the project's folder off the path, and -S its site's scripts out.
  std::deque<Process> Running;
  for (const Batch &Next : Batches)
    if (!Next.Tasks.empty())
      Running.emplace_back(
          ArrayRef<StringRef>{Path, "-I", "-S", "-c", python::parserScript()},
          Next.Input);
  std::string Failure;
  for (auto [Next, Script] : zip(Batches, Running)) {
    std::string Output;
    if (Error Failed = Script.wait().moveInto(Output))
      Failure = toString(std::move(Failed));
    StringRef Answer, Rest = Output;
    for (Task *T : Failure.empty() ? Next.Tasks : std::vector<Task *>()) {
      std::tie(Answer, Rest) = Rest.split('\n');
      if (errorToBool(python::ParsedFile::read(Answer).moveInto(*T->Parsed)))
        Failure = "its answer makes no sense";
      // A newer interpreter may accept what this one does not.
      else if (T->Parsed->Root)
        consumeError(Store.store(KeyOf(*T), DigestOf(*T) + Answer.str()));
    }
  }
  if (Failure.empty())
    return Error::success();
  return createStringError("cannot parse Python with '" + Path +
                           "': " + Failure +
                           "; name another interpreter with --python");
}

} // namespace cudactx::runner
