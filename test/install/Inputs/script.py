import pycuda.autoinit
import torch

torch.zeros(1).cuda()
