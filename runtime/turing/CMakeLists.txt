find_package(nlohmann_json REQUIRED)
sg_folder_library(sg_turing PUBLIC sg_scenes sg_io PRIVATE nlohmann_json::nlohmann_json)
