sg_folder_library(sg_simulate PUBLIC sg_scenes)
add_subdirectory(driver)
