// RUN: %check_cudactx %s
// A handle that goes into a part of the library that has no model is not lost.
#include <algorithm>
#include <any>
#include <cstdint>
#include <cstring>
#include <cuda.h>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <queue>
#include <set>
#include <sstream>
#include <tuple>
#include <variant>
#include <vector>

static CUcontext create() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  cuCtxPopCurrent(nullptr);
  return ctx;
}

std::tuple<CUcontext, int> tuple() { return {create(), 0}; }
std::variant<int, CUcontext> variant() { return create(); }
std::any any() { return create(); }
std::vector<CUcontext> list() { return {create()}; }
std::function<void()> bound() { return std::bind(cuCtxDestroy, create()); }
std::function<void()> captured() {
  return [ctx = create()] { cuCtxDestroy(ctx); };
}
void promised(std::promise<CUcontext> &p) { p.set_value(create()); }
void queued(std::queue<CUcontext> &q) { q.push(create()); }
void inserted(std::map<int, CUcontext> &m) { m.insert({0, create()}); }
void as_a_key(std::map<CUcontext, int> &m) { m[create()] = 1; }
void by_iterator(std::vector<CUcontext> &v) { *v.begin() = create(); }
void found(std::map<int, CUcontext> &m) {
  cuCtxCreate(&m.find(0)->second, nullptr, 0, 0);
  cuCtxPopCurrent(nullptr);
}
void bytes(char *out) {
  CUcontext ctx = create();
  std::memcpy(out, &ctx, sizeof ctx);
}
std::uintptr_t tagged() { return reinterpret_cast<std::uintptr_t>(create()) | 1; }

void by_algorithm() {
  CUcontext all[] = {create(), create()};
  std::for_each(std::begin(all), std::end(all), cuCtxDestroy);
}

void by_pointer_loop() {
  CUcontext all[] = {create(), create()};
  for (CUcontext *next = all; next != all + 2; ++next)
    cuCtxDestroy(*next);
}

void in_a_union() {
  union {
    CUcontext ctx;
    void *raw;
  } either;
  either.ctx = create();
  cuCtxDestroy(static_cast<CUcontext>(either.raw));
}

void cast_owner() {
  std::shared_ptr<void> owner(
      create(), [](void *ctx) { cuCtxDestroy(static_cast<CUcontext>(ctx)); });
  auto typed = std::static_pointer_cast<CUctx_st>(owner);
}

void printed(std::ostream &log) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-context-leak]
  log << create();
}
