# Each script gets a folder to work in, and finds the program just built on its PATH.
function(sg_script_test name script)
  add_test(NAME ${name} COMMAND ${script} ${CMAKE_CURRENT_BINARY_DIR}/${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION
                       "PATH=path_list_prepend:$<TARGET_FILE_DIR:sgc>;SG_CACHE_DIR=set:${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()

# These skip themselves without the real data, and take only a little of it.
set(arguments_10_face_table ${PROJECT_SOURCE_DIR}/../shared/data/faces 40 20)
set(arguments_11_covered_mouth ${PROJECT_SOURCE_DIR}/../shared/data/faces)
set(arguments_12_sampled_mouths ${PROJECT_SOURCE_DIR}/../shared/data/faces 100)
set(arguments_13_eye_roc ${PROJECT_SOURCE_DIR}/../shared/data/faces 100 50)
set(arguments_14_walking_together ${PROJECT_SOURCE_DIR}/../shared/data/pedestrians/train/FudanPed00040.jpg)
set(arguments_15_true_pose ${PROJECT_SOURCE_DIR}/../shared/data/pedestrians/train/FudanPed00066.jpg 287.5 199.5 302)
set(arguments_17_turing_pedestrians ${PROJECT_SOURCE_DIR}/../shared/data/pedestrians)
set(arguments_18_turing_streets ${PROJECT_SOURCE_DIR}/../shared/data/streets 150)

file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/[0-9]*/run.sh)
foreach(script ${scripts})
  cmake_path(GET script PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  sg_script_test(example_${name} ${script} ${arguments_${name}})
  set_tests_properties(example_${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

sg_script_test(tutorial ${CMAKE_CURRENT_SOURCE_DIR}/run_page.sh ${PROJECT_SOURCE_DIR}/docs/tutorial.md)
sg_script_test(part_models ${CMAKE_CURRENT_SOURCE_DIR}/run_page.sh ${PROJECT_SOURCE_DIR}/docs/part-models.md)
