convscope_library(steps PUBLIC convscope::problem)
