sg_folder_tests(sg_io_tests sg_io sgc_check)
