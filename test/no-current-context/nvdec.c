// A parser's callbacks run on the stack of the call that feeds it.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DFEED_PUSHES

#include <cuda.h>

typedef void *CUvideodecoder;
typedef void *CUvideoparser;
typedef struct {
  void *pUserData;
  int (*pfnSequenceCallback)(void *, void *);
} CUVIDPARSERPARAMS;
CUresult cuvidCreateVideoParser(CUvideoparser *, CUVIDPARSERPARAMS *);
CUresult cuvidParseVideoData(CUvideoparser, void *);
CUresult cuvidGetDecoderCaps(void *);
CUresult cuvidCreateDecoder(CUvideodecoder *, void *);

struct player {
  CUcontext cuda;
  CUvideoparser parser;
  CUvideodecoder decoder;
};

static int new_sequence(void *user, void *info) {
  struct player *p = user;
  return !cuvidCreateDecoder(&p->decoder, info);
  // CHECK: :[[@LINE-1]]:11: warning: 'cuvidCreateDecoder' fails unless the caller has a context current, as 'new_sequence' does not make 'player::cuda' current for it [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE+4]]:3: note: 'player_open' makes it current here
}

int player_open(struct player *p, void *caps) {
  cuCtxPushCurrent(p->cuda);
  CUresult status = cuvidGetDecoderCaps(caps);
  cuCtxPopCurrent(NULL);
  if (status)
    return status;
  p->decoder = NULL;
  CUVIDPARSERPARAMS params = {p, new_sequence};
  return cuvidCreateVideoParser(&p->parser, &params);
}

int player_decode(struct player *p, void *packet) {
#ifdef FEED_PUSHES
  cuCtxPushCurrent(p->cuda);
#endif
  CUresult status = cuvidParseVideoData(p->parser, packet);
#ifdef FEED_PUSHES
  cuCtxPopCurrent(NULL);
#endif
  return status;
}
