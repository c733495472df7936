#include "debugger/Arrival.h"

#include "debugger/Layers.h"
#include "debugger/Saving.h"
#include "debugger/UserShader.h"
#include "io/Zip.h"
#include "io/pasted/Pasted.h"
#include "io/tensors/Matrix.h"
#include "io/tensors/TensorFile.h"
#include "spirv/Compiler.h"
#include "tensor/InputError.h"

#include <filesystem>

namespace convscope {
namespace {

Arrival arrivalOfLine(const std::string& text, const CaseRequest& request, Arrival::Kind whole)
{
    if (request.flags.contains("input_shape") || request.flags.contains("input"))
        return {whole};
    CaseDraft draft = draftFromPasted(text);
    if (draft.descriptor)
        return {whole};
    return {Arrival::LacksInputShape, draft.tensors[Role::Input].shape};
}

Arrival arrivalOfFile(const CaseRequest& request)
{
    const std::string& file = request.source;
    if (isShaderName(file) || isLaunchFile(file))
        return {Arrival::Shader};
    if (extensionOf(file) == ".npz")
        return {ZipReader(file).contains("weights.npy") ? Arrival::WholeCase : Arrival::OneTensor};
    if (isTensorFile(file) && extensionOf(file) != ".txt")
        return {Arrival::OneTensor};
    if (isTraceFile(file) || hasExtensionAmong(file, ".json .onnx "))
        return {};
    const Bytes bytes = readFile(file);
    const std::string text = isText(bytes) ? decodedText(bytes) : "";
    if (looksPasted(text))
        return arrivalOfLine(text, request, Arrival::WholeCase);
    return {looksLikeMatrix(text) ? Arrival::OneTensor : Arrival::WholeCase};
}

} // namespace

Arrival arrivalOf(const CaseRequest& request)
{
    const std::string& source = request.source;
    if (hasSeveralLayers(request))
        return {Arrival::SeveralLayers};
    try {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(source, ignored))
            return arrivalOfFile(request);
        if (source.empty() || std::filesystem::exists(source, ignored))
            return {};
        if (looksPasted(source))
            return arrivalOfLine(source, request, Arrival::Line);
        return {isTensorFile(source) || looksLikeMatrix(source) ? Arrival::OneTensor
                                                                : Arrival::WholeCase};
    } catch (const InputError&) {
        return {}; // opening it as a case says what is wrong with it
    }
}

} // namespace convscope
