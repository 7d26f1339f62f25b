find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
sg_folder_library(sgc_codegen PUBLIC sg_inference PRIVATE sgc_lower LLVM)
target_include_directories(sgc_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
