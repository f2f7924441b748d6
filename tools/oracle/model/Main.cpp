// Explores each program of a batch, and prints a line of JSON about it.

#include "Explorer.h"
#include <cinttypes>
#include <cstdio>
#include <string>

using namespace oracle;

/// Each ends with a row that has no name.
extern "C" const Program CPrograms[], CppPrograms[];

/// Prints each of \p Items with \p Print, between the two \p Brackets.
template <typename Range, typename Printer>
static void printAll(const char *Brackets, const Range &Items, Printer Print) {
  std::putchar(Brackets[0]);
  const char *Comma = "";
  for (const auto &Item : Items) {
    std::printf("%s", Comma);
    Print(Item);
    Comma = ",";
  }
  std::putchar(Brackets[1]);
}

static void printNumber(uint64_t Number) { std::printf("%" PRIu64, Number); }

/// An address within the call, and within each call that led to it.
static void printChain(const Site *At) {
  std::vector<uint64_t> Addresses;
  for (; At && At->caller(); At = At->caller())
    Addresses.push_back(At->returnAddress() - 1);
  printAll("[]", Addresses, printNumber);
}

static void printFaults(const Faults &Found) {
  printAll("{}", Found, [](const auto &Fault) {
    std::printf(R"("%s":)", std::string(Fault.first).c_str());
    printAll("[]", Fault.second, printChain);
  });
}

static void print(const char *Name, const Outcome &Seen) {
  std::printf(R"({"name":"%s","paths":%u,"complete":%d,"found":)", Name,
              Seen.Paths, Seen.Complete);
  printAll("[]", Seen.Found, [](const auto &ByVictim) {
    std::printf(R"({"victim":)");
    printChain(ByVictim.first);
    std::printf(R"(,"faults":)");
    printFaults(ByVictim.second);
    std::printf("}");
  });
  std::printf(R"(,"latent":)");
  printFaults(Seen.Latent);
  std::printf(R"(,"behaviours":)");
  printAll("[]", Seen.Behaviours, printNumber);
  std::printf("}\n");
}

int main() {
  for (const Program *Row : {CPrograms, CppPrograms})
    for (; Row->Name; ++Row)
      print(Row->Name, Explorer(*Row).explore());
}
