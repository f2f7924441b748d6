// RUN: cudactx-ir --everything %s -- | FileCheck %s

int step(void);

// CHECK-LABEL: function once()
// CHECK-NEXT:  b0:
// CHECK-NEXT:  call step()
// CHECK-NEXT:  return ; [[@LINE+8]]:1
void once(void) {
  do
    step();
  while (0);
  if (sizeof(char) == 2)
    step();
  (void)0;
}

// CHECK-LABEL: function short_circuit(a, b)
// CHECK:       branch *%0 b1 b2
// CHECK-NEXT:  b1:
// CHECK-NEXT:  branch *%1 b3 b2
// CHECK-NEXT:  b2:
// CHECK-NEXT:  call step()
void short_circuit(int a, int b) {
  if (__builtin_expect(!!(!a || !b), 0))
    step();
}

// CHECK-LABEL: function counted(n)
// CHECK:       %1 = 0
// CHECK:       branch (*%1 < *%0) b2 b3 counted
// CHECK:       %1 = (*%1 + 1)
// CHECK-NEXT:  jump b1{{$}}
void counted(int n) {
  for (int i = 0; i < n; i++)
    step();
}

// CHECK-LABEL: function cases(k)
// CHECK:       branch (*%0 == 1) b2 b1
// CHECK:       branch (*%0 == 2) b3 b4
// CHECK:       jump b4 ; [[@LINE+7]]:5
void cases(int k) {
  switch (k) {
  case 1:
    step();
  case 2:
    step();
    break;
  }
}

// CHECK-LABEL: function ends()
// CHECK:       call stop() noreturn
// CHECK-NEXT:  unreachable
// CHECK-NOT:   step
_Noreturn void stop(void);
void ends(void) {
  stop();
  step();
}

// CHECK: function computed(target) void broken
void computed(void *target) {
  target = &&here;
here:
  goto *target;
}
