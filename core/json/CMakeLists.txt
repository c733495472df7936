convscope_library(json PUBLIC convscope::tensor nlohmann_json::nlohmann_json)
