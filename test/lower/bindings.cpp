// UNSUPPORTED: cuda-11
// RUN: cudactx-ir %s -- %cuda_flags | FileCheck %s
#include <cuda.h>

struct Table {
  CUresult (*start)(unsigned);
  void (*run)();
};

static void work() { cuCtxSynchronize(); }
Table table = {nullptr, work};

void load(Table *t) {
  cuGetProcAddress("cuInit", (void **)&t->start, 12000, 0, nullptr);
}

// CHECK-LABEL: function use(
// CHECK:       call start(number 0) api=init slot=start table=*%0
// CHECK-NEXT:  call *(*%0).run() slot=run table=*%0
void use(Table *t) {
  t->start(0);
  t->run();
}

struct Base {
  virtual void act() {}
};
struct Derived final : Base {
  void act() override { work(); }
};

// CHECK-LABEL: function dispatch(
// CHECK:       call Base::act(object *%0) slot=Base::act table=*%0 this
// CHECK-NEXT:  call Base::act(object *%0) this
// CHECK-NEXT:  call Derived::act(object *%1) this
void dispatch(Base &base, Derived &derived) {
  base.act();
  base.Base::act();
  derived.act();
}

// CHECK-DAG: binding run target=work
// CHECK-DAG: binding start api=init table=load
// CHECK-DAG: binding Base::act target=Base::act table=Base
// CHECK-DAG: binding Base::act target=Derived::act table=Derived
// CHECK-DAG: binding Derived::act target=Derived::act table=Derived
