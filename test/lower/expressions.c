// RUN: cudactx-ir --everything %s -- | FileCheck %s

struct node {
  struct node *next;
  int values[4];
};
enum { FLAG = 1 << 3 };
static const int limit = 5;

// CHECK-LABEL: function places(n record=node, i)
// CHECK:       (*(*%0).next).values[*%1] = 13
void places(struct node *n, int i) { n->next->values[i] = FLAG + limit; }

// CHECK-LABEL: function post_increment(p)
// CHECK:       %1 = *%0
// CHECK-NEXT:  %0 = (*%0)[1]
// CHECK-NEXT:  return **%1
int post_increment(int *p) { return *p++; }

// CHECK-LABEL: function large_unsigned()
// CHECK:       %0 = -1
// CHECK-NEXT:  %1 = -1
// CHECK-NEXT:  %2 = 4294967295
// CHECK-NEXT:  %3 = 255
void large_unsigned(void) {
  unsigned a = -1, b = 0xffffffff;
  unsigned long long c = ~0u;
  unsigned char d = -1;
}

// CHECK-LABEL: function truth(p, x)
// CHECK:       %2 = (*%0 != 0)
// CHECK-NEXT:  %3 = (*%0 == 0)
// CHECK-NEXT:  %1 = ?
void truth(void *p, float x) {
  _Bool set = p;
  int unset = !p;
  x *= 2;
}

// CHECK-LABEL: function atomics(
// CHECK:       *%0 = 1
// CHECK:       *%0 = (*%{{[0-9]+}} - 1)
// CHECK:       *%1 = ?
// CHECK:       return **%0
int atomics(int *count, char *lock) {
  __atomic_store_n(count, 1, __ATOMIC_SEQ_CST);
  __atomic_fetch_sub(count, 1, __ATOMIC_SEQ_CST);
  __atomic_fetch_or(lock, 1, __ATOMIC_SEQ_CST);
  __atomic_clear(lock, __ATOMIC_SEQ_CST);
  return __atomic_load_n(count, __ATOMIC_SEQ_CST);
}
