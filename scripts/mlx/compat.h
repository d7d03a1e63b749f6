// Included ahead of each file of mlx-c, which expects Apple's compiler and an Arm processor.
#pragma once

#include <stdint.h>

#ifndef __aarch64__
// mlx-rs needs the 16-bit functions. Only pointers to these types cross the boundary in our use.
#define HAS_FLOAT16
#define HAS_BFLOAT16
#if defined(__clang__) && !defined(__cplusplus)
typedef __fp16 float16_t; // what bindgen turns into the type that mlx-rs names
#else
typedef uint16_t float16_t;
#endif
typedef uint16_t bfloat16_t;
#endif

// GCC has std::format from version 13.
#if defined(__cplusplus) && !__has_include(<format>)
#define FMT_HEADER_ONLY
#include <fmt/format.h>
namespace std {
using fmt::format;
}
#endif
