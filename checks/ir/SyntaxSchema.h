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
  return syntax::Call::Form::Assigned;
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
                    &T::HeadIndent);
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
                    &T::DeviceName);
}

constexpr auto fieldsOf(Of<syntax::Operand>) {
  using T = syntax::Operand;
  return std::tuple(&T::Text, &T::IsPure, &T::NeedsParentheses, &T::Value,
                    &T::IsLiteral, &T::IsFreeOfVariables, &T::WithoutMapHost,
                    &T::Target, &T::VariableIndex, &T::Object);
}

constexpr auto fieldsOf(Of<syntax::DriverSpelling>) {
  using T = syntax::DriverSpelling;
  return std::tuple(&T::Prefix, &T::Suffix, &T::CalleeName, &T::Retain,
                    &T::Release, &T::SetFlags, &T::Push, &T::Pop, &T::GetDevice,
                    &T::IsGlobal, &T::TableType, &T::Table);
}

constexpr auto fieldsOf(Of<syntax::Call>) {
  using T = syntax::Call;
  return std::tuple(&T::Loc, &T::Is, &T::Body, &T::Range, &T::Api, &T::Args,
                    &T::Loop, &T::IsGuarded, &T::FullStmt, &T::Before,
                    &T::After, &T::Status, &T::Assigns, &T::UsesLocals,
                    &T::OnFailure, &T::Next, &T::Wrapper);
}

constexpr auto fieldsOf(Of<syntax::UncompiledCall>) {
  using T = syntax::UncompiledCall;
  return std::tuple(&T::Loc, &T::IsCreate, &T::AlternativeOf, &T::Range,
                    &T::HasSameStatement);
}

constexpr auto fieldsOf(Of<syntax::Return>) {
  using T = syntax::Return;
  return std::tuple(&T::Loc, &T::FullStmt, &T::ObjectScope, &T::IsThrow);
}

constexpr auto fieldsOf(Of<syntax::Temporary>) {
  using T = syntax::Temporary;
  return std::tuple(&T::Loc, &T::Range, &T::Text, &T::Rest);
}

constexpr auto fieldsOf(Of<syntax::Body>) {
  using T = syntax::Body;
  return std::tuple(&T::Range, &T::Qualifier, &T::Locals, &T::Members,
                    &T::Labels, &T::HelperInsertion, &T::HelperSpecifiers,
                    &T::HelperQualifier, &T::HelperBranch, &T::HelperSuffix,
                    &T::Newline, &T::IndentUnit, &T::Null, &T::Success,
                    &T::InvalidValue, &T::MapHost, &T::HasExceptions,
                    &T::HasLineComments);
}

constexpr auto fieldsOf(Of<Syntax>) {
  using T = Syntax;
  return std::tuple(&T::Bodies, &T::Calls, &T::Variables, &T::Returns,
                    &T::Temporaries, &T::UncompiledCalls, &T::TakenNames);
}

} // namespace cudactx::ir

#endif // CUDACTX_IR_SYNTAXSCHEMA_H
