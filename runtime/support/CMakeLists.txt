find_package(TBB REQUIRED)
sg_folder_library(sg_support PUBLIC fmt::fmt PRIVATE TBB::tbb)
