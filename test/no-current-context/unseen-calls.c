// A call with no body may fill an empty stack, unless it only prints.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <pthread.h>

void report(const char *format, ...);
void count(int items);
void attend_to(void *job);

static void *reports(void *job) {
  report("%d jobs", 1);
  cuCtxSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxSynchronize' fails here, as no context is current on a new thread [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE+28]]:3: note: through this call to 'reports'
  return job;
}

static void *counts(void *job) {
  count(1);
  cuCtxSynchronize();
  return job;
}

static void *hands_over(void *job) {
  attend_to(job);
  cuCtxSynchronize();
  return job;
}

static void *pops_too_soon(void *job) {
  cuCtxPushCurrent(job);
  attend_to(job);
  cuCtxPopCurrent(NULL);
  cuCtxSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxSynchronize' fails here, as no context is current on a new thread [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE+9]]:3: note: through this call to 'pops_too_soon'
  return job;
}

void start(pthread_t *threads, void *job) {
  // Each starts with an empty stack.
  pthread_create(&threads[0], NULL, reports, job);
  pthread_create(&threads[1], NULL, counts, job);
  pthread_create(&threads[2], NULL, hands_over, job);
  pthread_create(&threads[3], NULL, pops_too_soon, job);
}
