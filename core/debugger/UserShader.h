// A shader of the user's own, from its files.
#pragma once

#include "debugger/Run.h"
#include "io/CaseSource.h"
#include "spirv/ShaderProgram.h"

namespace convscope {

/// JSON with a launch file's keys, and not a case file's.
bool isLaunchFile(const std::string& file);
/// A launch file itself, or the place of a shader's: beside it, ending in .json.
std::string launchFileOf(const std::string& file);

/// Reads names relative to the folder of `file`, and adds each to `files`.
SourceReader readerBesideShader(const std::string& file, std::vector<std::string>& files);

/// `request` with what the shader's launch file says of a generated case, such as that it has no
/// bias.
CaseRequest suitedToShader(CaseRequest request, const std::string& shader);

/// Adds each file to `files` as it is opened, so that they are known even if it refuses.
std::unique_ptr<ShaderProgram> makeUserShader(const Case& data, const PathRequest& request,
                                              Devices& devices, std::vector<std::string>& files);

} // namespace convscope
