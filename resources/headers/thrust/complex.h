// Leads to Thrust's own header. That marks its conversions to std::complex as __host__, which NVRTC forbids.
#pragma once

#include <cuda/std/complex>
#include <thrust/detail/config.h>

#pragma push_macro("_CCCL_HOST")
#undef _CCCL_HOST
#define _CCCL_HOST __device__
#include <thrust/detail/../complex.h>
#pragma pop_macro("_CCCL_HOST")
