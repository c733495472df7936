convscope_library(report
    PUBLIC convscope::debugger
    PRIVATE  convscope::process convscope::resources PkgConfig::stb)

find_path(CONVSCOPE_FONTS DejaVuSansMono.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES truetype/dejavu dejavu TTF
    DOC "The folder of the DejaVu fonts, which are built in for PNG reports")
target_compile_definitions(convscope_report PRIVATE CONVSCOPE_FONTS="${CONVSCOPE_FONTS}")
