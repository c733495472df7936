convscope_library(diagnosis PUBLIC convscope::analysis PRIVATE Eigen3::Eigen)
convscope_vectorise(diagnosis)
