cmake_minimum_required(VERSION 3.22)
project(embedding LANGUAGES C CXX)

if(NOT TARGET sg::sg)
  find_package(sg REQUIRED)
endif()

add_executable(find_curves find_curves.c)
sg_add_grammar(find_curves std.curves)

add_executable(video video.cpp)
sg_add_grammar(video filament.sg)
