// A decoder with a lock maps its frames in the lock's context.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx --check-prefix=LOCKED %s -- -DLOCKED

#include <cuda.h>

typedef void *CUvideodecoder, *CUvideoctxlock;
typedef struct {
  CUvideoctxlock vidLock;
} CUVIDDECODECREATEINFO;
CUresult cuvidCtxLockCreate(CUvideoctxlock *, CUcontext);
CUresult cuvidCreateDecoder(CUvideodecoder *, CUVIDDECODECREATEINFO *);
CUresult cuvidMapVideoFrame64(CUvideodecoder, int, unsigned long long *, unsigned *, void *);

struct player {
  CUcontext cuda;
  CUvideoctxlock lock;
  CUvideodecoder decoder;
};

int player_open(struct player *p) {
#ifdef LOCKED
  cuvidCtxLockCreate(&p->lock, p->cuda);
#endif
  CUVIDDECODECREATEINFO info = {p->lock};
  cuCtxPushCurrent(p->cuda);
  CUresult status = cuvidCreateDecoder(&p->decoder, &info);
  cuCtxPopCurrent(NULL);
  return status;
}

int player_map(struct player *p, unsigned long long *frame, unsigned *pitch, void *how) {
  // CHECK: :[[@LINE+1]]:10: warning: 'cuvidMapVideoFrame64' fails unless the caller has a context current
  return cuvidMapVideoFrame64(p->decoder, 0, frame, pitch, how);
}
