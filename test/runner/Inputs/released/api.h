typedef struct CUctx_st *CUcontext;
typedef int CUdevice;
typedef int CUresult;
CUresult cuCtxCreate_v2(CUcontext *, unsigned, CUdevice);
CUresult cuCtxDestroy_v2(CUcontext);
CUresult cuCtxPushCurrent(CUcontext);
CUresult cuCtxPopCurrent(CUcontext *);
CUresult cuDevicePrimaryCtxRetain(CUcontext *, CUdevice);
int cufftPlan1d(int *, int, int, int);
int cufftDestroy(int);

void enter(CUcontext context);
void leave(void);
CUcontext primary(void);
void transform(void);
