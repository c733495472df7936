convscope_library(picture PUBLIC convscope::analysis)
convscope_vectorise(picture)
