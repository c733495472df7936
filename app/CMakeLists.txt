add_subdirectory(options)
add_subdirectory(cli)
add_subdirectory(gui)
