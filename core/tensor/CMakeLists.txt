convscope_library(tensor PUBLIC fmt::fmt PRIVATE Eigen3::Eigen TBB::tbb)
convscope_vectorise(tensor)
