// Explores each program of a batch, and prints a line of JSON about it.

#include "Explorer.h"
#include <cinttypes>
#include <cstdio>
#include <string>

using namespace oracle;

/// Each ends with a row that has no name.
extern "C" const Program CPrograms[], CppPrograms[];

static void print(const std::set<uint64_t> &Numbers) {
  const char *Comma = "";
  std::printf("[");
  for (const uint64_t Number : Numbers) {
    std::printf("%s%" PRIu64, Comma, Number);
    Comma = ",";
  }
  std::printf("]");
}

/// An address within each of the calls and within each call that led to them.
static std::set<uint64_t> addresses(const std::set<const Site *> &Sites) {
  std::set<uint64_t> Found;
  for (const Site *At : Sites)
    for (; At->caller(); At = At->caller())
      Found.insert(At->returnAddress() - 1);
  return Found;
}

static void print(const char *Name, const Outcome &Seen) {
  std::printf(R"({"name":"%s","paths":%u,"complete":%d,"faults":{)", Name,
              Seen.Paths, Seen.Complete);
  const char *Comma = "";
  for (const auto &[Fault, Sites] : Seen.Found) {
    std::printf(R"(%s"%s":)", Comma, std::string(Fault).c_str());
    print(addresses(Sites));
    Comma = ",";
  }
  std::printf(R"(},"behaviours":)");
  print(Seen.Behaviours);
  std::printf("}\n");
}

int main() {
  for (const Program *Row : {CPrograms, CppPrograms})
    for (; Row->Name; ++Row)
      print(Row->Name, Explorer(*Row).explore());
}
