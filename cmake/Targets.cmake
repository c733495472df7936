# Makes the current folder a library from the sources in it.
#
# Headers are included as "folder/Name.h". Each library exposes only its own folder, through a link
# in the build tree, so including a header of a folder that is not in PUBLIC or PRIVATE fails.
function(convscope_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    set(exposed ${PROJECT_BINARY_DIR}/include/${name})
    file(MAKE_DIRECTORY ${exposed})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${exposed}/${folder} SYMBOLIC)

    add_library(convscope_${name} STATIC ${sources})
    add_library(convscope::${name} ALIAS convscope_${name})
    target_include_directories(convscope_${name} PUBLIC ${exposed})
    target_link_libraries(convscope_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Loops over rows and lanes are left to the compiler to vectorise, which GCC barely does at -O2.
function(convscope_vectorise name)
    target_compile_options(convscope_${name} PRIVATE -ftree-vectorize -fno-trapping-math)
endfunction()
