// A fatal assertion returns, and an expectation does not, as in googletest.
//
// RUN: %check_cudactx %s

#include <cuda.h>

namespace testing {
class AssertionResult {
public:
  explicit AssertionResult(bool success) : success_(success) {}
  operator bool() const { return success_; }

private:
  bool success_;
};
AssertionResult AssertionSuccess();
AssertionResult EqFailure(const char *, const char *);
struct Message {};
struct AssertHelper {
  explicit AssertHelper(int line);
  void operator=(const Message &) const;
};
template <typename A, typename B>
AssertionResult CmpHelperEQ(const char *x, const char *y, const A &a,
                            const B &b) {
  if (a == b)
    return AssertionSuccess();
  return EqFailure(x, y);
}
} // namespace testing

#define COMPARE(a, b, leave)                                                   \
  switch (0)                                                                   \
  case 0:                                                                      \
  default:                                                                     \
    if (const testing::AssertionResult r = testing::CmpHelperEQ(#a, #b, a, b)) \
      ;                                                                        \
    else                                                                       \
      leave testing::AssertHelper(__LINE__) = testing::Message()
#define ASSERT_EQ(a, b) COMPARE(a, b, return)
#define EXPECT_EQ(a, b) COMPARE(a, b, )

void expects(CUcontext context) {
  CUdevice device;
  ASSERT_EQ(CUDA_SUCCESS, cuCtxPushCurrent(context));
  cuCtxGetDevice(&device);
  EXPECT_EQ(0, device);
  ASSERT_EQ(CUDA_SUCCESS, cuCtxPopCurrent(nullptr));
}

void asserts(CUcontext context) {
  CUdevice device;
  ASSERT_EQ(CUDA_SUCCESS, cuCtxPushCurrent(context));
  // CHECK: :[[@LINE-1]]:27: warning: context 'context' pushed here is still on the stack when 'asserts' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+5]]:3: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:3: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+4]]:27: note: on other paths it is popped here
  // CHECK-NEXT: :[[@LINE+2]]:3: note: no automatic fix: this exit hides in a macro, where no call can be added; by hand, match each push with one 'cuCtxPopCurrent' on every path, or use a guard
  cuCtxGetDevice(&device);
  ASSERT_EQ(0, device);
  ASSERT_EQ(CUDA_SUCCESS, cuCtxPopCurrent(nullptr));
}
