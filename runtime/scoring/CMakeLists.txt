find_package(nlohmann_json REQUIRED)
sg_folder_library(sg_scoring PUBLIC sg_scenes sg_data_models sg_io PRIVATE nlohmann_json::nlohmann_json)
