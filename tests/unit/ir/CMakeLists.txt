sg_folder_tests(ir_tests sgc_lower)
