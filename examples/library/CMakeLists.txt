# A project that uses pica200: an installed one, or with -DPICA200_GIT=URL one that it fetches and builds.
cmake_minimum_required(VERSION 3.25)
project(pica200_example LANGUAGES CXX)

set(PICA200_GIT "" CACHE STRING "A git URL of pica200")
set(PICA200_GIT_TAG main CACHE STRING "Its branch, tag or commit")

if(PICA200_GIT)
    include(FetchContent)
    FetchContent_Declare(pica200 GIT_REPOSITORY ${PICA200_GIT} GIT_TAG ${PICA200_GIT_TAG})
    FetchContent_MakeAvailable(pica200)
else()
    find_package(pica200 0.1 REQUIRED)
endif()

add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE pica200::golden)

enable_testing()
add_test(NAME tour COMMAND tour)
# Build the target art-update once, to draw the goldens.
pica200_add_suite(art suite.json)
