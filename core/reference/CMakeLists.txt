convscope_library(reference PUBLIC convscope::problem PRIVATE hwy::hwy)
convscope_vectorise(reference)
