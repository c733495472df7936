set(CMAKE_AUTOMOC ON)
convscope_library(views PUBLIC convscope::debugger Qt6::Widgets)
target_compile_definitions(convscope_views PUBLIC QT_NO_KEYWORDS)
