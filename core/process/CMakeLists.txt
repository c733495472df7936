convscope_library(process PUBLIC convscope::tensor)
