// The stored form of the structs in Syntax.h. Archive.h says how it may change.

#ifndef CUDACTX_IR_SYNTAXSCHEMA_H
#define CUDACTX_IR_SYNTAXSCHEMA_H

#include "ir/Archive.h"
#include "ir/Syntax.h"

namespace cudactx::ir {

constexpr auto lastOf(Of<syntax::Access::Kind>) {
  return syntax::Access::Escape;
}
constexpr auto lastOf(Of<syntax::Variable::Kind>) {
  return syntax::Variable::Field;
}
constexpr auto lastOf(Of<syntax::Exit>) { return syntax::Exit::Unwinds; }
constexpr auto lastOf(Of<syntax::Call::Form>) {
  return syntax::Call::Form::Address;
}

constexpr auto fieldsOf(Of<syntax::Span>) {
  using T = syntax::Span;
  return std::tuple(&T::Begin, &T::End);
}

constexpr auto fieldsOf(Of<syntax::InsertionPoint>) {
  using T = syntax::InsertionPoint;
  return std::tuple(&T::Offset, &T::Before, &T::After);
}

constexpr auto fieldsOf(Of<syntax::Statement>) {
  using T = syntax::Statement;
  return std::tuple(&T::Range, &T::Lines, &T::Block, &T::Indent, &T::StartsLine,
                    &T::IsBody, &T::IsLabelled, &T::CommentEnd, &T::HeadEnd,
                    &T::HeadIndent, &T::CommentBegin);
}

constexpr auto fieldsOf(Of<syntax::Access>) {
  using T = syntax::Access;
  return std::tuple(&T::Is, &T::At, &T::BodyBegin, &T::BodyEnd);
}

constexpr auto fieldsOf(Of<syntax::Variable>) {
  using T = syntax::Variable;
  return std::tuple(&T::Is, &T::Name, &T::Loc, &T::Scope, &T::Qualifier,
                    &T::AccessLevel, &T::HasAllAccesses, &T::HasAllWrites,
                    &T::HasExternalMethods, &T::HasOneConstructor, &T::Accesses,
                    &T::Declaration, &T::InitializerAt, &T::DeviceInsertion,
                    &T::DeviceName, &T::FirstDeclaration);
}

constexpr auto fieldsOf(Of<syntax::Operand>) {
  using T = syntax::Operand;
  return std::tuple(&T::Text, &T::IsPure, &T::NeedsParentheses, &T::Value,
                    &T::IsLiteral, &T::IsFreeOfVariables, &T::WithoutMapHost,
                    &T::Target, &T::VariableIndex, &T::Object, &T::Subscript);
}

constexpr auto fieldsOf(Of<syntax::DriverSpelling>) {
  using T = syntax::DriverSpelling;
  return std::tuple(&T::Prefix, &T::Suffix, &T::CalleeName, &T::Retain,
                    &T::Release, &T::SetFlags, &T::Push, &T::Pop, &T::GetDevice,
                    &T::IsGlobal, &T::TableType, &T::Table, &T::Synchronize,
                    &T::Destroy, &T::SetCurrent, &T::GetCurrent, &T::Open,
                    &T::Close, &T::MacroPrefix, &T::ListFile, &T::ListOffset,
                    &T::ListMacro, &T::Unlisted);
}

constexpr auto fieldsOf(Of<syntax::Needs>) {
  using T = syntax::Needs;
  return std::tuple(&T::Locals, &T::This, &T::After);
}

constexpr auto fieldsOf(Of<syntax::Call>) {
  using T = syntax::Call;
  return std::tuple(&T::Loc, &T::Is, &T::Body, &T::Range, &T::Api, &T::Args,
                    &T::Loop, &T::IsGuarded, &T::FullStmt, &T::Before,
                    &T::After, &T::Status, &T::Assigns, &T::UsesLocals,
                    &T::OnFailure, &T::Next, &T::Wrapper, &T::Uses,
                    &T::Enclosing, &T::Success, &T::IsBeforeSuccess, &T::Test,
                    &T::DeviceCopies, &T::Decltype);
}

constexpr auto fieldsOf(Of<syntax::UncompiledCall>) {
  using T = syntax::UncompiledCall;
  return std::tuple(&T::Loc, &T::IsCreate, &T::AlternativeOf, &T::Range,
                    &T::HasSameStatement, &T::Conditional);
}

constexpr auto fieldsOf(Of<syntax::ExitStatement>) {
  using T = syntax::ExitStatement;
  return std::tuple(&T::Loc, &T::FullStmt, &T::ObjectScope, &T::IsThrow,
                    &T::IsJump, &T::Value, &T::IsInMacro, &T::MacroName,
                    &T::MacroDefinition);
}

constexpr auto fieldsOf(Of<syntax::Temporary>) {
  using T = syntax::Temporary;
  return std::tuple(&T::Loc, &T::Range, &T::Text, &T::Rest);
}

constexpr auto fieldsOf(Of<syntax::Node>) {
  using T = syntax::Node;
  return std::tuple(&T::Layout, &T::Uses, &T::IsDeclaration, &T::IsPure,
                    &T::HasReturn, &T::HasJump, &T::Leaves, &T::IsLoop);
}

constexpr auto fieldsOf(Of<syntax::Local>) {
  using T = syntax::Local;
  return std::tuple(&T::Name, &T::Type, &T::DeclaredAt, &T::Scope);
}

constexpr auto fieldsOf(Of<syntax::Container>) {
  using T = syntax::Container;
  return std::tuple(&T::Name, &T::Method);
}

constexpr auto fieldsOf(Of<syntax::KernelState>) {
  using T = syntax::KernelState;
  return std::tuple(&T::Loc, &T::Name);
}

constexpr auto fieldsOf(Of<syntax::InlinedBody>) {
  using T = syntax::InlinedBody;
  return std::tuple(&T::Yield, &T::Range);
}

constexpr auto fieldsOf(Of<syntax::Body>) {
  using T = syntax::Body;
  return std::tuple(
      &T::Range, &T::Qualifier, &T::Locals, &T::Members, &T::Labels,
      &T::HelperInsertion, &T::HelperSpecifiers, &T::HelperQualifier,
      &T::HelperBranch, &T::HelperSuffix, &T::Newline, &T::IndentUnit, &T::Null,
      &T::Success, &T::InvalidValue, &T::MapHost, &T::HasExceptions,
      &T::HasLineComments, &T::File, &T::Text, &T::Outline, &T::Variables,
      &T::Containers, &T::ResultType, &T::HasThis, &T::HasLambdas,
      &T::DeclaresFirst, &T::LongStrings, &T::ImportedContexts);
}

constexpr auto fieldsOf(Of<Syntax>) {
  using T = Syntax;
  return std::tuple(&T::Bodies, &T::Calls, &T::Variables, &T::Exits,
                    &T::Temporaries, &T::UncompiledCalls, &T::TakenNames,
                    &T::Kernels, &T::KernelStates, &T::InlinedBodies);
}

} // namespace cudactx::ir

#endif // CUDACTX_IR_SYNTAXSCHEMA_H
