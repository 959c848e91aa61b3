#pragma once

// clang-tidy 14 cannot read current CUDA as CUDA. With these it reads the kernels as plain C++.
#define SPILLWAY_LIST_FOR_CUDA

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#define __launch_bounds__(...)

void __syncthreads();
void __syncwarp();
int __any_sync(unsigned lanes, int predicate);
unsigned __ballot_sync(unsigned lanes, int predicate);
int __ffs(int bits);
int __popc(unsigned bits);
unsigned __fns(unsigned bits, unsigned first, int count);
unsigned __dp4a(unsigned a, unsigned b, unsigned sum);
unsigned min(unsigned a, unsigned b);
unsigned __float_as_uint(float value);
float __uint_as_float(unsigned bits);
int __double2hiint(double value);
int __double2loint(double value);
double __hiloint2double(int high, int low);
template <class T>
T __shfl_sync(unsigned lanes, T value, int lane);
template <class T>
T __shfl_up_sync(unsigned lanes, T value, unsigned distance);
template <class T>
T __shfl_down_sync(unsigned lanes, T value, unsigned distance);
int4 __ldcs(const int4* address);
void __stcs(int4* address, int4 value);
bool __isGlobal(const void* address) __attribute__((const));
