import numpy as np
import pycuda.autoinit
from pycuda import gpuarray
from skcuda import fft


def spectrum(signal):
    result = gpuarray.empty_like(signal)
    plan = fft.Plan(signal.shape, np.complex64, np.complex64)
    fft.fft(signal, result, plan)
    return result.get()


for size in (256, 512):
    print(spectrum(gpuarray.to_gpu(np.ones(size, np.complex64)))[0])
