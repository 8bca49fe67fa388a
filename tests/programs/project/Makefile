# It names an architecture that CUDA 13 has dropped, and links with the compiler of the host.
CUDA_PATH ?= /usr/local/cuda
FLAGS = -O3 -arch=sm_35

run: scale
	@./scale

scale: main.o linked.o libscale.a
	$(CXX) -o $@ $^ -L$(CUDA_PATH)/lib64 -L$(CUDA_PATH)/lib -lcudadevrt -lcudart

linked.o: libscale.a
	nvcc $(FLAGS) -dlink -o $@ $^

libscale.a: kernel.o multiply.o
	ar rcs $@ $^

main.o: main.cc
	$(CUDA_PATH)/bin/nvcc $(FLAGS) -c $<

%.o: %.cu
	nvcc $(FLAGS) -dc $<
