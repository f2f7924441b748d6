// RUN: cudactx-ir --everything %s -- | FileCheck %s

struct Error {};
struct Fatal : Error {};
void work();
void safe() noexcept;
extern "C" void plain();

// CHECK-LABEL: function handles(
// CHECK:       call work() may-be-caught unwind=b1
// CHECK-NEXT:  call safe() ;
// CHECK-NEXT:  call plain() unwind=b1
// CHECK:       throw type={{[^ ]+}} type=[[ERROR:[^ ]+]] unwind=b1
// CHECK:       catch [[ERROR]] b2 b3
// CHECK-NEXT:  b2:
// CHECK-NEXT:  throw ;
// CHECK-NEXT:  resume
// CHECK:       catch ... b
void handles() {
  try {
    work();
    safe();
    plain();
    throw Fatal();
  } catch (const Error &) {
    throw;
  } catch (...) {
  }
}
