// Made-up callers that take an object from its constructor to its destructor,
// so that a type is judged whether or not its users are in sight.

#ifndef CUDACTX_ENGINE_SCENARIO_H
#define CUDACTX_ENGINE_SCENARIO_H

#include "ir/Program.h"

namespace cudactx::engine {

class Engine;

struct Scenario {
  enum Kind : uint8_t {
    Lifetime, ///< Construct and destroy.
    Method,   ///< Call Middle in between.
    Repeat,   ///< Call Middle twice.
    Copy,     ///< Construct another from it with Middle, and destroy both.
    Assign,   ///< Construct two, assign one with Middle, and destroy both.
  };
  /// How the state comes to be.
  enum Form : uint8_t {
    Built,    ///< A constructor or a factory makes the object.
    Filled,   ///< A set-up fills in its caller's object.
    Returned, ///< A set-up returns a handle.
    Output,   ///< A set-up stores a handle through a `T **`.
    Globals,  ///< There is no object, only variables of the program's.
  };
  Kind Is = Lifetime;
  ir::Symbol Record = ir::NoSymbol;
  /// For a C struct these are its init and free functions. With no constructor
  /// the object is in an unknown state, and is not destroyed.
  ir::FunctionId Constructor = ir::NoFunction;
  ir::FunctionId Middle = ir::NoFunction;
  ir::FunctionId Destructor = ir::NoFunction;
  Form Start = Built;
  /// Which parameter of each function takes the object.
  unsigned ConstructorParameter = 0;
  unsigned MiddleParameter = 0;
  unsigned DestructorParameter = 0;

  ir::FunctionId firstCall() const {
    return Constructor == ir::NoFunction ? Middle : Constructor;
  }
  /// Other code may set up more or clean up after it, so only what its own
  /// calls get wrong is of interest, and not what they leave undone.
  bool isLoose() const { return Start != Built; }
};

/// The scenarios worth running, going by the summaries of the real functions.
std::vector<Scenario> planScenarios(Engine &E);

/// Pairs each set-up with its teardown by the field that holds their context,
/// whatever their signatures. Each list has the scenarios of one pair.
std::vector<std::vector<Scenario>> planSetUps(const Engine &E);

ir::Function writeScenario(const Scenario &Plan, const ir::Program &Program);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_SCENARIO_H
