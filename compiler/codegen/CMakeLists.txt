find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
option(SG_STATIC_LLVM "Link LLVM statically, so that sgc starts sooner" ON)
set(llvm LLVM)
if(SG_STATIC_LLVM)
  set(llvm LLVMX86CodeGen LLVMAArch64CodeGen LLVMNVPTXCodeGen LLVMExecutionEngine LLVMObject)
endif()

sg_folder_library(sgc_codegen PUBLIC sg_api PRIVATE sgc_lower ${llvm} ${CMAKE_DL_LIBS})
target_include_directories(sgc_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
if(SG_STATIC_LLVM)
  # Every start relocates what is linked. Exported, this LLVM would clash with another in the same process.
  # A sanitizer's allocator comes from an archive too, and must be exported.
  target_link_options(sgc_codegen INTERFACE LINKER:--gc-sections,--as-needed
                                            $<$<NOT:$<CONFIG:Sanitize>>:LINKER:--exclude-libs=ALL>)
endif()

sg_add_fingerprint(
  sgc_codegen SYMBOL sgc::codegen::build_fingerprint HEADER compiler/codegen/kernel_cache.h SALT ${LLVM_PACKAGE_VERSION}
  PATTERNS compiler/ir/*.cpp compiler/ir/*.h compiler/lower/*.cpp compiler/lower/*.h compiler/codegen/*.cpp
           compiler/codegen/*.h runtime/inference/*.cpp runtime/inference/*.h runtime/cuda/*.h)

add_subdirectory(lld)
add_dependencies(sgc_codegen sg_lld)
set_source_files_properties(packaging.cpp PROPERTIES COMPILE_DEFINITIONS
                            SG_LLD_MODULE="../lib/sg/${CMAKE_SHARED_MODULE_PREFIX}sg_lld${CMAKE_SHARED_MODULE_SUFFIX}")
