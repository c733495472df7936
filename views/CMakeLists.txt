if(NOT DEFINED CMAKE_AUTOMOC)
    set(CMAKE_AUTOMOC ON)
endif()
convscope_library(views
    PUBLIC convscope::debugger convscope::lessons convscope::report Qt6::Widgets
    PRIVATE GIF::GIF)
target_compile_definitions(convscope_views PUBLIC QT_NO_KEYWORDS)
target_link_libraries(convscope_views PRIVATE Qt6::DBus)
