// Closes up the spaced brackets of kernel launches as files are read.

#include "parse/SpacedLaunches.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace clang;
namespace vfs = llvm::vfs;

namespace cudactx::runner {

/// Moves the three brackets at the start of \p Text together, if only blanks
/// part them and \p Next, if any, follows. Returns whether they are there.
static bool closeUp(MutableArrayRef<char> Text, char Bracket, StringRef Next) {
  StringRef Rest(Text.data(), Text.size());
  for (int I = 0; I < 3; ++I)
    if (Rest = Rest.ltrim(" \t"); !Rest.consume_front(StringRef(&Bracket, 1)))
      return false;
  if (!Rest.ltrim(" \t\r\n\\").starts_with(Next))
    return false;
  std::fill(Text.begin(), Text.end() - Rest.size(), ' ');
  std::fill_n(Text.begin(), 3, Bracket);
  return true;
}

static void closeUpAll(llvm::WritableMemoryBuffer &File) {
  MutableArrayRef<char> Text = File.getBuffer();
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.LineComment = true;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  bool IsInLaunch = false, IsAfterOperator = false;
  for (Token Next; !Raw.LexFromRawLexer(Next);) {
    MutableArrayRef<char> Here = Text.drop_front(
        Raw.getBufferLocation() - Next.getLength() - Text.begin());
    // `operator<< <T>` names a specialisation.
    if (Next.isOneOf(tok::less, tok::lessless) && !IsAfterOperator)
      IsInLaunch |= closeUp(Here, '<', "");
    else if (IsInLaunch && Next.isOneOf(tok::greater, tok::greatergreater))
      IsInLaunch = !closeUp(Here, '>', "(");
    IsAfterOperator =
        Next.is(tok::raw_identifier) && Next.getRawIdentifier() == "operator";
  }
}

namespace {
class ClosedUpFile : public vfs::File {
public:
  explicit ClosedUpFile(std::unique_ptr<vfs::File> Real)
      : Real(std::move(Real)) {}

  llvm::ErrorOr<vfs::Status> status() override { return Real->status(); }
  llvm::ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t Size, bool RequiresNullTerminator,
            bool IsVolatile) override {
    auto Read = Real->getBuffer(Name, Size, RequiresNullTerminator, IsVolatile);
    if (!Read || none_of(ArrayRef<StringRef>{"<< <", "< <<", "< < <", ">> >"},
                         [&](StringRef Spaced) {
                           return (*Read)->getBuffer().contains(Spaced);
                         }))
      return Read;
    StringRef Text = (*Read)->getBuffer();
    auto Copy =
        llvm::WritableMemoryBuffer::getNewUninitMemBuffer(Text.size(), Name);
    llvm::copy(Text, Copy->getBufferStart());
    closeUpAll(*Copy);
    return std::unique_ptr<llvm::MemoryBuffer>(std::move(Copy));
  }

private:
  std::unique_ptr<vfs::File> Real;
};

class ClosingFileSystem : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto Real = ProxyFileSystem::openFileForRead(Path);
    if (!Real)
      return Real;
    return std::unique_ptr<vfs::File>(
        std::make_unique<ClosedUpFile>(std::move(*Real)));
  }
};
} // namespace

IntrusiveRefCntPtr<vfs::FileSystem>
closeUpLaunches(IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  return llvm::makeIntrusiveRefCnt<ClosingFileSystem>(std::move(Files));
}

} // namespace cudactx::runner
