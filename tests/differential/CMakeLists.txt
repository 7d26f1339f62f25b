sg_folder_tests(differential_tests sg_generator sg_simulate sgc_check sgc_codegen sg_scenes sg_io)

# The quicker cases again, on the GPU's schedule.
add_test(NAME simulated_gpu_tests COMMAND differential_tests "-tc=*trees*,*layered*,small recursive*,wide spreads reach*,pools*,counts*")
set_tests_properties(simulated_gpu_tests PROPERTIES ENVIRONMENT SG_TEST_DEVICE=simulated)
