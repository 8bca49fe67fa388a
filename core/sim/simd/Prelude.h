#pragma once

// Each instruction set has a file that includes this header, switches the compiler to the set, defines a
// few primitives in an unnamed namespace, and includes Table.h there.
//
// The order matters. The linker keeps one copy of an inline function for the whole program, so whatever
// other files share must be declared before the switch. What comes after it has internal linkage.

#include "core/sim/Observer.h"
#include "core/sim/memory/RegionWindow.h"
#include "core/sim/ops/SpecialFunctions.h"
#include "core/sim/run/Flow.h"
#include "core/sim/simd/VectorHandlers.h"

#include <cmath>
#include <cstring>

#define WARPGLASS_PRAGMA(text) _Pragma(#text)
#define WARPGLASS_UNROLLED _Pragma("GCC unroll 8")

#ifdef __clang__
#define WARPGLASS_BEGIN_TARGET(features)                                                                     \
    WARPGLASS_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define WARPGLASS_END_TARGET _Pragma("clang attribute pop")
#else
#define WARPGLASS_BEGIN_TARGET(features) _Pragma("GCC push_options") WARPGLASS_PRAGMA(GCC target(features))
#define WARPGLASS_END_TARGET _Pragma("GCC pop_options")
#endif
