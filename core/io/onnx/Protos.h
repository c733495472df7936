// ONNX's TensorProto, with its values in a list, in raw bytes or in another file.
#pragma once

#include "io/Files.h"
#include "tensor/Tensor.h"

#include <onnx/onnx_pb.h>

#include <map>

namespace convscope {

/// The files beside a model that hold its tensors. Each is read once.
class ExternalData {
public:
    ExternalData(std::string modelFile, FileReader readFile);

    /// Exactly `size` bytes. Refuses a file that is outside the model's folder, or too short.
    Bytes read(const onnx::TensorProto& proto, size_t size);

private:
    std::string m_modelFile;
    FileReader m_readFile;
    std::map<std::string, Bytes> m_files;
};

/// The type in which we hold one of TensorProto's data types.
DType typeOfOnnx(int code);

onnx::TensorProto parseProto(const Bytes& bytes);
/// With no `external`, refuses a tensor whose values are in another file.
Tensor tensorOf(const onnx::TensorProto& proto, ExternalData* external = nullptr);

} // namespace convscope
