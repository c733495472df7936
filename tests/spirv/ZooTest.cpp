// Every opcode that the interpreter takes, against worked values and against the device.
#include "spirv/interpreter/Code.h"
#include "support/Folder.h"
#include "support/Runs.h"

#include <spirv-tools/optimizer.hpp>

#include <filesystem>

namespace convscope {
namespace {

constexpr Index ZooWidth = 128;
const std::filesystem::path ZooFolder = PROJECT_ROOT "/tests/spirv/zoo";

std::string zooFile(const std::string& name)
{
    if (!name.ends_with(".spv"))
        return contentsOf(ZooFolder / name);
    SpirvWords words;
    REQUIRE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_2)
                .Assemble(contentsOf(ZooFolder / (name + "asm")), &words));
    return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

Case zooCase()
{
    Case data = caseOf("mb1ic1iw128oc192kw1", {}, Fill::Integers);
    for (Index i = 0; i < ZooWidth; ++i)
        data.input.set(i, double(i * i / 3 % 9 - 4));
    return data;
}

Shader zooShader(const std::string& name, const Case& data, int subgroupSize)
{
    std::string launch = zooFile(name == "resources.comp" ? "resources.json" : "zoo.json");
    if (const size_t gap = launch.find('?'); gap != launch.npos)
        launch.replace(gap, 1, name);
    return buildShader(launch, data.problem, {}, zooFile, {subgroupSize});
}

/// In SSA form with phis and with no names or lines, as other compilers leave a module.
Shader optimised(Shader shader)
{
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_2);
    optimizer.RegisterPerformancePasses();
    SpirvWords& words = shader.passes[0].spirv;
    REQUIRE(optimizer.Run(words.data(), words.size(), &words));
    return shader;
}

/// The rows whose values in `got` are too far from `channel` of those in `rows`.
Shape rowsApart(const Values& got, const Values& rows, size_t channel)
{
    Shape apart;
    REQUIRE_FALSE(std::isnan(rows[0]));
    for (size_t first = 0; first < rows.size() && !std::isnan(rows[first + 2 * ZooWidth]);
         first += 3 * ZooWidth) {
        for (size_t i = first; i < first + ZooWidth; ++i) {
            if (!(std::abs(got[i] - rows[i + channel * ZooWidth]) <= rows[i + 2 * ZooWidth])) {
                apart.push_back(Index(first) / (3 * ZooWidth));
                UNSCOPED_INFO("row " << apart.back() << ", thread " << i - first << ": " << got[i]
                                     << " against " << rows[i + channel * ZooWidth]);
                break;
            }
        }
    }
    return apart;
}

constexpr std::array Zoo{"arithmetic.comp", "packing.comp",   "functions.comp", "control.comp",
                         "resources.comp",  "subgroups.comp", "rare.spv"};
/// A device may lack what these need.
constexpr std::array OptionalZoo{"clusters.comp", "float-sums.comp", "float-extremes.comp"};

} // namespace

TEST_CASE("the zoo gives its worked values, and the same on the device, plain and optimised",
          "[spirv]")
{
    const Case data = zooCase();
    const int subgroupSize = validatedDevices().list()[0].subgroupSize;
    std::set<spv::Op> seen;
    std::vector<std::string> names(Zoo.begin(), Zoo.end());
    names.insert(names.end(), OptionalZoo.begin(), OptionalZoo.end());
    for (const std::string& name : names) {
        CAPTURE(name);
        const Shader shader = zooShader(name, data, subgroupSize);
        const auto program = bindShader(shader, data);
        const Values rows = valuesOf(program->run().output);
        CHECK(rowsApart(rows, rows, 1) == Shape());
        Values device = rows;
        const std::string refusal = refusalOf([&] {
            device = valuesOf(execute(*program, {.device = 0}, validatedDevices()).output);
        });
        CHECK_THAT(refusal,
                   mentions(std::ranges::count(OptionalZoo, name) > 0 && refusal != "accepted"
                                ? "lacks"
                                : "accepted"));
        CHECK(rowsApart(device, rows, 0) == Shape());

        for (const Shader& variant : {shader, optimised(shader)}) {
            const auto twin = bindShader(variant, data);
            Values traced = valuesOf(twin->run().output);
            CHECK(rowsApart(traced, rows, 0) == Shape());
            const UnitTrace trace(*twin, 0, 1);
            REQUIRE_FALSE(trace.outline().writes.empty());
            for (const OutputWrite& write : trace.outline().writes)
                traced[size_t(write.element)] = write.stored.value;
            CHECK(std::ranges::all_of(trace.outline().writes, [&](const OutputWrite& write) {
                return twin->writerOf(write.element) == 1;
            }));
            CHECK(rowsApart(traced, rows, 0) == Shape());

            const SpirvWords& words = variant.passes[0].spirv;
            for (size_t at = 5; at < words.size(); at += words[at] >> 16) {
                const auto op = spv::Op(words[at] & 0xffff);
                seen.insert(op == spv::Op::OpExtInst ? spirv::glsl(words[at + 4]) : op);
            }
        }
    }
    Shape untested;
    for (const spv::Op op : spirv::supportedOpcodes()) {
        if (!seen.contains(op))
            untested.push_back(Index(op));
    }
    CHECK(untested == Shape());
}

TEST_CASE("subgroup operations give their worked values at every size", "[spirv]")
{
    const Case data = zooCase();
    for (const char* name : {"subgroups.comp", "clusters.comp", "control.comp"}) {
        Shader shader = zooShader(name, data, 4);
        for (; shader.subgroupSize <= 64; shader.subgroupSize *= 2) {
            CAPTURE(name, shader.subgroupSize);
            const Values rows = valuesOf(bindShader(shader, data)->run().output);
            CHECK(rowsApart(rows, rows, 1) == Shape());
        }
    }
    CHECK_THAT(refusalOf([&] { zooShader("control.comp", data, 12); }),
               mentions("4, 8, 16, 32 or 64"));
}

} // namespace convscope
