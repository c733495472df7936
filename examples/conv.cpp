// A convolution in C++, for convscope to check. Put your own kernel in place of `convolve`.
//
//     g++ -std=c++20 -O2 examples/conv.cpp -o conv
//     convscope check mb1ic4ih9oc6kh3ph1 --exec './conv {case} {output}'
#include <nlohmann/json.hpp>

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <vector>

namespace {

/// With this exit status, `sweep` and `shrink` take a problem as ruled out and not as a failure.
constexpr int Declined = 77;

struct Array {
    std::array<long, 4> shape{1, 1, 1, 1};
    std::vector<float> values;

    long size() const { return shape[0] * shape[1] * shape[2] * shape[3]; }
    float at(long a, long b, long c, long d) const
    {
        return values[((a * shape[1] + b) * shape[2] + c) * shape[3] + d];
    }
};

/// convscope writes row-major, little-endian .npy files, whose header is one line.
Array load(const std::filesystem::path& path)
{
    std::ifstream file(path, std::ios::binary);
    std::string header;
    std::getline(file.seekg(10), header);
    Array array;
    auto& [a, b, c, d] = array.shape;
    std::sscanf(&header.at(header.find('(')), "(%ld, %ld, %ld, %ld", &a, &b, &c, &d);
    array.values.resize(array.size());
    file.read(reinterpret_cast<char*>(array.values.data()), 4 * array.size());
    return array;
}

void save(const char* path, const Array& array)
{
    std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (";
    for (const long size : array.shape)
        header += std::to_string(size) + ',';
    (header += ")}").resize(117, ' ');
    std::ofstream file(path, std::ios::binary);
    file.write("\x93NUMPY\1\0\166\0", 10) << header << '\n';
    file.write(reinterpret_cast<const char*>(array.values.data()), 4 * array.size());
}

/// x is N, C, H, W and w is K, C/G, KH, KW. The bias may be empty.
Array convolve(const Array& x, const Array& w, const Array& bias, const nlohmann::json& problem)
{
    const std::array<long, 2> strides = problem["strides"], dilations = problem["dilations"];
    const std::array<long, 4> pads = problem["pads"];
    const long groupFilters = w.shape[0] / problem["group"].get<long>();
    Array y{{x.shape[0], w.shape[0]}, {}};
    for (const int a : {0, 1}) {
        const long extent = (w.shape[2 + a] - 1) * dilations[a] + 1;
        y.shape[2 + a] = (x.shape[2 + a] + pads[a] + pads[2 + a] - extent) / strides[a] + 1;
    }
    for (long i = 0; i < y.size(); ++i) {
        const long plane = i / (y.shape[2] * y.shape[3]);
        const long n = plane / y.shape[1], k = plane % y.shape[1];
        const long top = i / y.shape[3] % y.shape[2] * strides[0] - pads[0];
        const long left = i % y.shape[3] * strides[1] - pads[1];
        float sum = bias.values.empty() ? 0 : bias.values[k];
        for (long c = 0; c < w.shape[1]; ++c) {
            for (long tap = 0; tap < w.shape[2] * w.shape[3]; ++tap) {
                const long r = tap / w.shape[3], s = tap % w.shape[3];
                const long row = top + r * dilations[0], column = left + s * dilations[1];
                if (row >= 0 && row < x.shape[2] && column >= 0 && column < x.shape[3])
                    sum +=
                        x.at(n, k / groupFilters * w.shape[1] + c, row, column) * w.at(k, c, r, s);
            }
        }
        y.values.push_back(sum);
    }
    return y;
}

bool isSupported(const nlohmann::json& problem)
{
    for (const char* const key : {"layout", "weights_layout", "output_layout"}) {
        if (problem.contains(key))
            return false;
    }
    for (const char* const key : {"input", "weights", "bias"}) {
        if (problem.contains(key) && problem[key]["dtype"] != "f32")
            return false;
    }
    return problem["op"] == "conv" && problem["mode"] == "correlation"
           && problem["activation"] == "none" && problem["output_dtype"] == "f32"
           && problem["strides"].size() == 2;
}

} // namespace

int main(int argc, char** argv)
try {
    if (argc != 3)
        throw std::invalid_argument("usage: conv CASE.json OUTPUT.npy");
    const nlohmann::json problem = nlohmann::json::parse(std::ifstream(argv[1]));
    if (!isSupported(problem)) {
        std::fputs("it takes only a 2-D f32 correlation in NCHW, with no activation\n", stderr);
        return Declined;
    }
    const auto tensor = [&](const char* key) {
        const std::filesystem::path folder = std::filesystem::path(argv[1]).parent_path();
        return problem.contains(key) ? load(folder / problem[key]["file"].get<std::string>())
                                     : Array();
    };
    save(argv[2], convolve(tensor("input"), tensor("weights"), tensor("bias"), problem));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
