// RUN: cudactx-ir %s -- %cuda_flags -std=c++17 > %t
// RUN: FileCheck %s --implicit-check-not=unrelated < %t
#include <cuda.h>
#include <memory>

int unrelated() { return 1; }
template <typename T> void unrelated_template() { cuInit(0); }

// CHECK-DAG: function called_by_user()
int called_by_user() { return 0; }
// CHECK-DAG: function direct()
void direct() { cuInit(called_by_user()); }
// CHECK-DAG: function takes_address()
auto takes_address() { return &direct; }

struct Owner {
  // CHECK-DAG: constructor Owner::Owner(
  Owner() {}
  ~Owner() { direct(); }
};
// CHECK-DAG: function destroys(
void destroys(std::unique_ptr<Owner> &owner) { owner.reset(); }

struct Base {
  virtual void run() {}
};
struct Derived : Base {
  void run() override { direct(); }
};
// CHECK-DAG: function dispatches(
void dispatches(Base &base) { base.run(); }

// CHECK-DAG: function stores(
CUcontext shared;
void stores(CUcontext ctx) { shared = ctx; }
