// RUN: cudactx-ir --everything %s -- -std=c++17 | FileCheck %s
#include <atomic>
#include <iostream>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

// CHECK-LABEL: function inert(
// CHECK-NEXT:  b0:
// CHECK-NEXT:  return
void inert(std::mutex &mutex, void *handle) {
  std::lock_guard<std::mutex> lock(mutex);
  std::string text = std::string("number ") + std::to_string(1);
  std::cerr << text << handle << std::endl;
}

struct Widget {
  Widget(long size, bool flag = true);
};

// CHECK-LABEL: function make(
// CHECK:       %[[NEW:[0-9]+]] = allocate
// CHECK-NEXT:  call Widget::Widget(object *%[[NEW]], value *%0, number 1) this constructs{{.*}} ; [[@LINE+2]]:
// CHECK-NEXT:  (*%1).$Pointer = *%[[NEW]]
auto make(int size) { return std::make_unique<Widget>(size); }

// CHECK-LABEL: function append(
// CHECK:       (*%0).$Elements[[AT:\[\*%[0-9]+\]]] = *%{{[0-9]+}}
// CHECK:       (*%0).$Elements[[AT]].$Followed = (*(*%0).$Size == 0)
// CHECK:       (*%0).$Size = (*(*%0).$Size + 1)
void append(std::vector<void *> &all, void *one) { all.push_back(one); }

// CHECK-LABEL: function iterate(
// CHECK:       branch (*%[[I:[0-9]+]] < *(*%0).$Size) {{.*}} counted
// CHECK:       = *(*%0).$Elements[*%[[I]]]
void iterate(const std::vector<int> &all) {
  for (int one : all)
    ;
}

// CHECK-LABEL: function count(
// CHECK:       %1 = **%0
// CHECK-NEXT:  *%0 = (*%1 + 1)
// CHECK-NEXT:  return *%1
int count(std::atomic<int> &users) { return users++; }

// A function of the user's is not the C library's for having its name.
// CHECK-LABEL: function leaves(
// CHECK:       call exit() ;
// CHECK-NEXT:  return
namespace scope {
void exit();
}
void leaves() { scope::exit(); }
