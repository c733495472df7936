convscope_library(problem PUBLIC convscope::tensor)
convscope_vectorise(problem)
