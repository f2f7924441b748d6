// RUN: cudactx-ir --everything %s -- | FileCheck %s
#include <stdlib.h>
#include <string.h>

struct pair {
  void *handle;
  int count;
};
struct named {
  char name[100];
  void *handle;
};

// CHECK-LABEL: function copy(
// CHECK:       (*%[[TO:[0-9]+]]).handle = *(*%[[FROM:[0-9]+]]).handle
// CHECK-NEXT:  (*%[[TO]]).count = *(*%[[FROM]]).count
void copy(struct pair *to, struct pair *from) { *to = *from; }

// CHECK-LABEL: function copy_large(
// CHECK:       forget %1
// CHECK-NEXT:  %1.handle = *(*%0).handle
void copy_large(struct named from) { struct named to = from; }

// The literal is complete before it replaces what it reads.
// CHECK-LABEL: function keep_handle(
// CHECK:       zero %[[NEW:[0-9]+]]
// CHECK-NEXT:  %[[NEW]].handle = *(*%0).handle
// CHECK-NEXT:  .handle = *%[[NEW]].handle
void keep_handle(struct pair *p) { *p = (struct pair){.handle = p->handle}; }

// CHECK-LABEL: function clear(
// CHECK:       zero *%0
// CHECK-NEXT:  forget *%0
void clear(struct pair *p) {
  memset(p, 0, sizeof *p);
  memset(p, 1, sizeof *p);
}

// CHECK-LABEL: function heap(
// CHECK:       allocate may-fail zeroed
// CHECK:       free *%
// CHECK-NEXT:  call pool_alloc(value 8) returns-flag
// CHECK-NEXT:  allocate may-fail ;
void *pool_alloc(size_t);
void heap(void) {
  void *block = calloc(1, 8);
  free(block);
  pool_alloc(8);
}
