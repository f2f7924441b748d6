// RUN: cudactx-ir --everything %s -- -std=c++11 | FileCheck %s
// RUN: cudactx-ir --everything %s -- -std=c++20 | FileCheck %s

struct Part {
  Part() noexcept;
  Part(const Part &) noexcept;
  ~Part();
};
void work();

// CHECK-LABEL: function in_place(
// CHECK:       call Part::Part(object *%0) this constructs
// CHECK-NEXT:  call work() unwind=b1
// CHECK-NEXT:  return
// CHECK-NEXT:  b1:
// CHECK-NEXT:  call Part::~Part(object *%0) this destructs
// CHECK-NEXT:  resume
Part in_place() {
  Part result;
  work();
  return result;
}

// CHECK-LABEL: function temporaries(
// CHECK:       call Part::Part(object %0) this constructs ;
// CHECK-NEXT:  call Part::Part(object %1) this constructs discarded
// CHECK-NEXT:  call Part::~Part(object %1)
// CHECK-NEXT:  call Part::~Part(object %0) this destructs ; [[@LINE+4]]:1
void temporaries() {
  const Part &extended = Part();
  Part{};
}

// CHECK-LABEL: constructor Whole::Whole(
// CHECK:       (*%0).$DynamicType = Whole
// CHECK-NEXT:  call Part::Part(object (*%0).member)
// CHECK-NEXT:  call work() unwind=b1
// CHECK-NEXT:  jump b2
// CHECK-NEXT:  b1:
// CHECK-NEXT:  call Part::~Part(object (*%0).member)
// CHECK-NEXT:  call Part::~Part(object *%0)
// CHECK-NEXT:  resume
// CHECK-LABEL: destructor Whole::~Whole(
// CHECK:       call Part::~Part(object (*%0).member)
// CHECK-NEXT:  call Part::~Part(object *%0)
struct Whole : Part {
  Part member;
  Whole() { work(); }
  virtual ~Whole() = default;
};

// CHECK-LABEL: function on_the_heap(
// CHECK:       branch ({{.*}} != 0)
// CHECK:       call Whole::~Whole({{.*}}) slot=Whole::~Whole
// CHECK-NEXT:  free
void on_the_heap(Whole *whole) { delete whole; }

// CHECK-LABEL: function singleton(
// CHECK:       branch (*@only.$Engaged == 0)
// CHECK:       call Part::Part(object @only) this constructs once
// CHECK-NEXT:  @only.$Engaged = 1
// CHECK:       global only = 0 in=singleton record=Part initializer finalizer
Part &singleton() {
  static Part only;
  return only;
}
