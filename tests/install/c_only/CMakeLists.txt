cmake_minimum_required(VERSION 3.22)
project(c_only LANGUAGES C)
find_package(sg REQUIRED)

add_executable(find_curves ${EXAMPLES}/find_curves.c)
sg_add_grammar(find_curves std.curves)
