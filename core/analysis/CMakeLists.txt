convscope_library(analysis PUBLIC convscope::reference convscope::steps)
convscope_vectorise(analysis)
