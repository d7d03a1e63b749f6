# MLX's C interface for Linux, on top of Apple's prebuilt libmlx.so. Run by scripts/setup-mlx.
cmake_minimum_required(VERSION 3.24)
project(carrel-mlx-c C CXX)

set(BUILD_SHARED_LIBS ON)
set(MLX_C_BUILD_EXAMPLES OFF CACHE BOOL "")
set(MLX_C_USE_SYSTEM_MLX ON CACHE BOOL "")
add_subdirectory(${MLX_C_SOURCE} mlx-c)

# Thin wrappers: higher levels only take longer to compile.
target_compile_options(mlxc PRIVATE -O1)

# Parsing MLX's headers is most of each file's work.
target_precompile_headers(mlxc PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/compat.h <mlx/mlx.h>)

# The library's name is its full path. An executable that uses it then finds it with no rpath,
# and one that doesn't use it never looks for it.
set_target_properties(mlxc PROPERTIES NO_SONAME ON)
target_link_options(mlxc PRIVATE "LINKER:-soname,${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libmlxc.so")
