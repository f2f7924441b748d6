// The stored form of the IR: the fields of each struct, and the last enumerator
// of each enumeration. Archive.h says how these may change.

#ifndef CUDACTX_IR_SCHEMA_H
#define CUDACTX_IR_SCHEMA_H

#include "ir/Archive.h"
#include "ir/SyntaxSchema.h"
#include "ir/Unit.h"

namespace cudactx::ir {

constexpr auto lastOf(Of<api::Effect>) { return api::Effect::Parse; }
constexpr auto lastOf(Of<api::Need>) { return api::Need::Expected; }
constexpr auto lastOf(Of<api::Resource>) { return api::Resource::Other; }
constexpr auto lastOf(Of<api::Success>) { return api::Success::Unknown; }
constexpr auto lastOf(Of<Operator>) { return Operator::ShiftRight; }
constexpr auto lastOf(Of<Expr::Kind>) { return Expr::Binary; }
constexpr auto lastOf(Of<Argument::Passing>) { return Argument::Moved; }
constexpr auto lastOf(Of<Op::Kind>) { return Op::AtExit; }
constexpr auto lastOf(Of<Terminator::Kind>) { return Terminator::Unreachable; }
constexpr auto lastOf(Of<Function::Role>) {
  return Function::Role::StaticFinalizer;
}
constexpr auto lastOf(Of<Function::ResultKind>) {
  return Function::ResultKind::Object;
}

constexpr auto fieldsOf(Of<api::Semantics>) {
  using T = api::Semantics;
  return std::tuple(&T::Does, &T::Needs, &T::Kind, &T::SucceedsOn, &T::Handle,
                    &T::Device, &T::Stream, &T::Source, &T::Flags,
                    &T::Parameters, &T::Library, &T::IsGuess, &T::Context,
                    &T::PinsHostMemory, &T::Version, &T::Traits);
}

constexpr auto fieldsOf(Of<Location>) {
  using T = Location;
  return std::tuple(&T::File, &T::Offset, &T::Line, &T::Column);
}

constexpr auto fieldsOf(Of<Expr>) {
  using T = Expr;
  return std::tuple(&T::Is, &T::Op, &T::Left, &T::Right, &T::Value);
}

constexpr auto fieldsOf(Of<Argument>) {
  using T = Argument;
  return std::tuple(&T::Expr, &T::As, &T::Text);
}

constexpr auto fieldsOf(Of<Op>) {
  using T = Op;
  return std::tuple(&T::Is, &T::Flags, &T::Dest, &T::Value, &T::Loc, &T::Unwind,
                    &T::Callee, &T::Slot, &T::Table, &T::Args, &T::Api,
                    &T::CaughtAs, &T::Name);
}

constexpr auto fieldsOf(Of<Terminator>) {
  using T = Terminator;
  return std::tuple(&T::Is, &T::IsCountedLoopTest, &T::Value, &T::Next,
                    &T::Other, &T::Type, &T::Loc);
}

constexpr auto fieldsOf(Of<Block>) {
  return std::tuple(&Block::Ops, &Block::End);
}

constexpr auto fieldsOf(Of<Parameter>) {
  using T = Parameter;
  return std::tuple(&T::Name, &T::Record, &T::IsContext, &T::IsPointerOutput);
}

constexpr auto fieldsOf(Of<Function>) {
  using T = Function;
  return std::tuple(&T::Id, &T::Name, &T::Loc, &T::Is, &T::Owner, &T::Result,
                    &T::ResultRecord, &T::Parameters, &T::LocalCount,
                    &T::HasThis, &T::IsPublic, &T::IsInternal, &T::IsImplicit,
                    &T::IsNoexcept, &T::HasThreadEntryType, &T::IsBroken,
                    &T::Exprs, &T::Blocks, &T::CastsDeviceAddress,
                    &T::FreedRecords, &T::Declarations, &T::IsModuleBody);
}

constexpr auto fieldsOf(Of<File>) {
  return std::tuple(&File::Path, &File::IsSystem, &File::Cells);
}

constexpr auto fieldsOf(Of<Field>) {
  using T = Field;
  return std::tuple(&T::Id, &T::Name, &T::IsContext, &T::Holds, &T::Record,
                    &T::IsPublic);
}

constexpr auto fieldsOf(Of<Record>) {
  using T = Record;
  return std::tuple(&T::Id, &T::Name, &T::Loc, &T::Fields, &T::Bases,
                    &T::Methods, &T::Destructor, &T::IsAbstract);
}

constexpr auto fieldsOf(Of<Global>) {
  using T = Global;
  return std::tuple(&T::Id, &T::Name, &T::Loc, &T::Function, &T::InitialValue,
                    &T::Initializer, &T::Finalizer, &T::Record,
                    &T::IsThreadLocal);
}

constexpr auto fieldsOf(Of<Binding>) {
  using T = Binding;
  return std::tuple(&T::Slot, &T::Target, &T::Api, &T::Table);
}

constexpr auto fieldsOf(Of<Export>) {
  using T = Export;
  return std::tuple(&T::Name, &T::Function, &T::IsInitializer, &T::HasThis);
}

constexpr auto fieldsOf(Of<Unit>) {
  using T = Unit;
  return std::tuple(&T::Files, &T::Functions, &T::Records, &T::Globals,
                    &T::Bindings, &T::Deleters, &T::Names, &T::Spelling,
                    &T::Targets, &T::IsPythonModule, &T::Exports, &T::IsPython);
}

} // namespace cudactx::ir

#endif // CUDACTX_IR_SCHEMA_H
