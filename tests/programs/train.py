"""A small PyTorch loop that reads its loss every step, and times one product without waiting for it."""

import time

import torch

torch.manual_seed(0)
model = torch.nn.Sequential(torch.nn.Linear(1024, 4096), torch.nn.ReLU(), torch.nn.Linear(4096, 1)).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
inputs = torch.randn(4096, 1024, device="cuda")
for _ in range(12):
    with torch.cuda.nvtx.range("forward"):
        loss = model(inputs).square().mean()
    with torch.cuda.nvtx.range("backward"):
        optimizer.zero_grad()
        loss.backward()
    optimizer.step()
    last = loss.item()

square = torch.randn(4096, 4096, device="cuda")
square @ square
torch.cuda.synchronize()
start = time.perf_counter()
square @ square
seconds = time.perf_counter() - start
print(f"loss {last:.3f}, product {seconds:.6f} s")
