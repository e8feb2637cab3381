# The library alone, for add_subdirectory and FetchContent: link with jtape::jtape.
# The Makefile builds everything else.
cmake_minimum_required(VERSION 3.14)
project(jtape LANGUAGES C)

if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    message(FATAL_ERROR "MSVC can use jtape, but not compile it: choose clang-cl, as by -T ClangCL")
endif()

option(JT_CORE "Build only parsing, reading, writing and editing, with one SIMD kernel" OFF)
option(JT_NO_GPU "Leave out the code that loads the GPU plugin" OFF)
option(JT_NO_THREADS "Leave out the code that starts threads" OFF)

# ---- The sources ----

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    src/simd/targets.txt packaging/beyond-core.txt)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" src/*.c)
list(FILTER sources EXCLUDE REGEX "^src/programs/")
if(JT_CORE)
    file(STRINGS packaging/beyond-core.txt left_out REGEX "^src/")
    list(JOIN left_out "|" left_out)
    list(FILTER sources EXCLUDE REGEX "^(${left_out})")
endif()
set(plain_sources ${sources})
list(FILTER plain_sources EXCLUDE REGEX "\\.[a-z]+\\.c$")

add_library(jtape ${plain_sources})
add_library(jtape::jtape ALIAS jtape)

# A kernel's source is compiled through a small generated file, which turns the features on. Flags
# for single files would not do: Meson gives them to the whole library.
set(INCLUDES "#include \"base/compiler.h\"\n#include \"simd/intrinsics.h\"")
file(STRINGS src/simd/targets.txt rows REGEX "^[a-z]")
foreach(row IN LISTS rows)
    separate_arguments(features UNIX_COMMAND "${row}")
    list(GET features 0 kind)
    list(GET features 1 ARCHITECTURE)
    list(GET features 2 ISA)
    list(REMOVE_AT features 0 1 2)
    list(LENGTH features HAS_FEATURES)
    list(JOIN features "," FEATURES)
    foreach(source IN LISTS sources)
        if(source MATCHES "^src/(.*\\.${kind})\\.c$")
            set(kernel "${PROJECT_BINARY_DIR}/kernels/${CMAKE_MATCH_1}.${ISA}.c")
            set(CODE "#include \"${CMAKE_MATCH_1}.c\"")
            configure_file(packaging/kernel.c.in "${kernel}" @ONLY)
            target_sources(jtape PRIVATE "${kernel}")
        endif()
    endforeach()
endforeach()

# ---- Flags and libraries ----

file(STRINGS include/jtape.h version_line REGEX "^#define JT_VERSION ")
string(REGEX MATCH "([0-9]+\\.[0-9]+)\\.[0-9]+" VERSION "${version_line}")
set_target_properties(jtape PROPERTIES SOVERSION ${CMAKE_MATCH_1}
    C_STANDARD 11 C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(jtape
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" PRIVATE src)

target_compile_definitions(jtape PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64 _CRT_SECURE_NO_WARNINGS)
foreach(switch JT_CORE JT_NO_GPU JT_NO_THREADS)
    if(${switch})
        target_compile_definitions(jtape PRIVATE ${switch})
    endif()
endforeach()

# A static library becomes part of a program or a plugin, which is not to export jtape's functions.
if(NOT DEFINED JT_API AND NOT BUILD_SHARED_LIBS)
    set(JT_API "")
elseif(NOT DEFINED JT_API AND WIN32)
    set(JT_API "__declspec(dllexport)")
endif()
if(DEFINED JT_API)
    target_compile_options(jtape PRIVATE "-DJT_API=${JT_API}")
endif()

set(flags -fno-fast-math -ffunction-sections -fdata-sections)
if(MSVC) # which is clang-cl here
    list(TRANSFORM flags PREPEND /clang:)
elseif(MINGW) # which has no hidden visibility, and says so of each table that asks for it
    list(APPEND flags -Wno-attributes)
endif()
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_C_FLAGS MATCHES "-O")
    list(APPEND flags -O2)
endif()
target_compile_options(jtape PRIVATE ${flags})

if(NOT JT_CORE AND NOT JT_NO_GPU)
    target_link_libraries(jtape PRIVATE ${CMAKE_DL_LIBS})
endif()
# The program's threads share the GPU, so that takes pthreads even under JT_NO_THREADS. The flag is
# given in place of the target Threads::Threads, which each user of an export would have to find.
if(NOT JT_CORE AND NOT (JT_NO_GPU AND JT_NO_THREADS) AND NOT WIN32)
    find_package(Threads REQUIRED)
    target_link_libraries(jtape PRIVATE ${CMAKE_THREAD_LIBS_INIT})
endif()

# ---- Installing ----

# With an export of its own, a project that vendors jtape can export targets that link it. That
# project installs these files only on request: `cmake --install . --component jtape`.
set(on_request COMPONENT jtape)
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    list(APPEND on_request EXCLUDE_FROM_ALL)
endif()
include(GNUInstallDirs)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/jtape")
set(version_file "${PROJECT_BINARY_DIR}/jtape-config-version.cmake")
configure_file(packaging/jtape-config-version.cmake.in "${version_file}" @ONLY)

install(TARGETS jtape EXPORT jtape
    ARCHIVE ${on_request} LIBRARY ${on_request} RUNTIME ${on_request}
    INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}" ${on_request})
install(EXPORT jtape NAMESPACE jtape:: FILE jtape-config.cmake DESTINATION "${package_dir}"
    ${on_request})
install(FILES "${version_file}" DESTINATION "${package_dir}" ${on_request})
