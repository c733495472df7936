convscope_library(reference PUBLIC convscope::problem PRIVATE hwy::hwy)
convscope_vectorise(reference)

# Highway includes this again for every instruction set.
set_source_files_properties(Sums.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
