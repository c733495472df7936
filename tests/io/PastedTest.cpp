#include "io/pasted/Pasted.h"

#include "debugger/Report.h"
#include "io/Descriptor.h"
#include "io/pasted/Writing.h"
#include "problem/Backward.h"
#include "support/Cases.h"
#include "support/Catch.h"

namespace convscope {
namespace {

Case pastedCase(const std::string& text, const Shape& inputShape = {})
{
    return buildCase(draftFromPasted(text, inputShape), {});
}

/// The descriptor, the traits and the layouts, without the shapes that follow from them.
std::string understood(const std::string& text, const Shape& inputShape = {})
{
    REQUIRE(looksPasted(text));
    const Case data = pastedCase(text, inputShape);
    std::string summary = problemSummary(data.problem);
    summary.erase(summary.find(':'));
    for (const auto& [key, name] : layoutFields(data))
        summary += fmt::format(" {}={}", key, name);
    return summary;
}

/// As PyTorch 2.13 and oneDNN 3.12 printed it.
const std::string VerboseLine =
    "onednn_verbose,v1,primitive,exec,cpu,convolution,brg_conv_fwd:avx512_core_bf16,"
    "forward_training,src:bf16::blocked:acdb::f0 wei:bf16:a:blocked:AcdB32a2b::f0 "
    "bia:bf16:a:blocked:a::f0 dst:bf16::blocked:acdb::f0,attr-scratchpad:user,"
    "alg:convolution_direct,mb2_ic16oc32_ih9oh7kh3sh1dh0ph0_iw9ow7kw3sw1dw0pw0,0.283936";

const std::string MiopenLine = "MIOpenDriver convfp16 -n 2 -c 4 -H 9 -W 8 -k 6 -y 3 -x 2 -p 1 -q 0 "
                               "-u 2 -v 1 -l 1 -j 2 -m conv "
                               "-g 2 -F 1 -t 1";

/// The same sizes, with one of the trailing pads that give them.
Problem withTidyPads(const Problem& problem)
{
    Problem forward = forwardOf(problem);
    for (Axis& axis : forward.axes) {
        forward.setOutputSize(axis, forward.outputSize(axis));
        tidyPad(forward, axis);
    }
    forward.gradient = problem.gradient;
    return forward;
}

} // namespace

TEST_CASE("each tool's line gives its problem", "[io]")
{
    const std::vector<std::pair<std::string, std::string>> lines{
        {"ic3ih8oc4kh3", "mb2ic3ih8oc4kh3 (conv, f32, bias)"},
        {"./benchdnn --conv --mode=P -v5 --dir=FWD_I --dt=f16 --stag=axb --dtag=nhwc --wtag=hwio "
         "--mb=3 --attr-post-ops=clip:0:6 ic3ih8oc4kh3n\"res 2\" > log",
         "mb3ic3ih8oc4kh3 (conv, f16, relu6) layout=NHWC weights_layout=HWIO"},
        {"0:FAILED (errors:3 total:9) __REPRO: --deconv --cfg=bf16bf16bf16 mb1ic2ih4oc3oh8kh4sh2",
         "mb1ic2ih4oc3kh4sh2ph1 (conv_transpose, bf16, bias)"},
        {"# a batch\n--reset --dir=BWD_W\n--stag=aBcd4b --dtag=aBcd4b\n\nmb1ic4ih8oc4kh3\n",
         "mb1ic4ih8oc4kh3 (conv_backward_weights, f32) layout=NCHW4c"},
        {"--dt=u8:s8:u8 --dir=FWD_I --attr-scales=dst:common:64 ic3iw8oc4kw3",
         "mb2ic3iw8oc4kw3 (conv, uint8, requantised)"},
        {"g1 is a basic block\nperf,cpu,brg,,--conv --dt=f16 mb1ic3ih8oc4kh3,0.2,0.5\nid3 is done",
         "mb1ic3ih8oc4kh3 (conv, f16, bias)"},
        {"MIOpenDriver conv -n 1 -H\n8 -W 8 -k 2", "mb1ic3ih8oc2kh3 (conv, f32)"},
        {"x = torch.randn(2, 3, 8, 8).half()\nm = nn.Conv2d(3, 4, 3).half()",
         "mb2ic3ih8oc4kh3 (conv, f16, bias)"},
        {VerboseLine, "mb2ic16ih9oc32kh3 (conv, bf16, bias) layout=NHWC"},
        {"dnnl_verbose,exec,cpu,convolution,jit:avx2,backward_data,src_f32::blocked:abcd:f0 "
         "wei_f32::blocked:abcde:f0 bia_undef::undef::f0 dst_f32::blocked:acdb:f0,,"
         "alg:convolution_direct,mb1_g2ic4oc6_ih8oh4kh3sh2dh0ph1_iw8ow4kw3sw2dw0pw1,0.1",
         "g2mb1ic4ih8oc6kh3sh2ph1 (conv_backward_data, f32) layout=NHWC output_layout=NCHW"},
        {MiopenLine, "g2mb2ic4ih9iw8oc6kh3kw2sh2ph1dw1 (conv, f16)"},
        {"MIOpenDriver conv -n 1 -H 8 -y 4 -u 2 -z same -F 4 --in_layout NHWC -O NHWC w 1",
         "mb1ic3ih8iw32oc32kh4kw3sh2ph1pw1 (conv_backward_weights, f32) layout=NHWC"},
        {"MIOpenDriver conv -n 1 -c 2 -k 2 '-!' 4 -H 4 -W 4 -_ 3 -m trans -u 2 -Y 1 -b 1",
         "mb1ic2id4ih4iw4oc2oh10kd3kh3kw3sh2ph0 (conv_transpose, f32, bias)"},
        {"import torch\ntorch.backends.cuda.matmul.allow_tf32 = False\n"
         "torch.backends.cudnn.allow_tf32 = True\n"
         "data = torch.randn([2, 4, 9, 8], dtype=torch.float, device='cuda', requires_grad=True)"
         ".to(memory_format=torch.channels_last)\n"
         "net = torch.nn.Conv2d(4, 6, kernel_size=[1, 5], padding=[0, 2, 0], stride=[1, 1], "
         "dilation=[1, 1], groups=1)\nout = net(data)\nConvolutionParams\n    padding = [0, 2, 0]",
         "mb2ic4ih9iw8oc6kh1kw5pw2 (conv, f32, bias, tf32) layout=NHWC"},
        {"  CONV_2D(ne_input=[9,7,3,2],ne_kernel=[3,2,3,4],type_kernel=f16,stride0=2,stride1=1,"
         "padding0=1,padding1=0,dilation0=1,dilation1=2,cwhn=0): \x1b[1;31mFAIL\x1b[0m",
         "mb2ic3ih7iw9oc4kh2kw3sw2pw1dh1 (conv, f32)"},
        {"CONV_2D_DW(ne_input=[9,9,4,1],ne_kernel=[3,3,1,4],stride=2,padding=1,dilation=1,cwhn=1)",
         "g4mb1ic4ih9oc4kh3sh2ph1 (conv, f32) layout=NHWC weights_layout=HWIO"},
        {"CONV_TRANSPOSE_1D(ne_input=[7,2,1,1],ne_kernel=[3,5,2,1],s0=2,p0=0,d0=1): OK",
         "mb1ic2iw7oc5kw3sw2 (conv_transpose, f32)"},
        {"CONV_TRANSPOSE_2D(kernel_type=f32,ne_input=[3,2,3,1],ne_kernel=[2,2,1,3],stride=2)",
         "mb1ic3ih2iw3oc1kh2kw2sh2sw2 (conv_transpose, f32)"},
        {"CONV_3D(N=1,IC=2,ID=4,IH=5,IW=6,OC=3,KD=1,KH=2,KW=3,s0=2,s1=1,s2=1,p0=0,p1=1,p2=0,d0=1,"
         "d1=1,d2=1,type_kernel=f32)",
         "mb1ic2id4ih5iw6oc3kd1kh2kw3sw2ph1 (conv, f32)"},
    };
    for (const auto& [line, problem] : lines) {
        CAPTURE(line);
        CHECK(understood(line) == problem);
    }
}

TEST_CASE("a printed module takes its input's size from elsewhere", "[io]")
{
    const std::string module = "  (conv1): Conv2d(4, 6, kernel_size=(3, 3), stride=(2, 2), "
                               "padding=(1, 1), groups=2, bias=False)\n  (relu): ReLU()";
    CHECK(understood(module, {1, 4, 8, 8}) == "g2mb1ic4ih8oc6kh3sh2ph1 (conv, f32)");
    CHECK_THAT(refusalOf([&] { pastedCase(module); }), mentions("--input-shape"));
    CHECK_THAT(refusalOf([&] { pastedCase(module, {1, 3, 8, 8}); }), mentions("C = 4"));
    CHECK(pastedCase("Conv1d(2, 2, kernel_size=(4,), stride=(1,), padding=same)", {1, 2, 9})
              .problem.width()
          == Axis{9, 4, 1, 1, 1, 2});
    CHECK(understood("nn.ConvTranspose2d(2, 3, 3, 2, 1, 1)", {1, 2, 4, 4})
          == "mb1ic2ih4oc3oh8kh3sh2ph1 (conv_transpose, f32, bias)");
}

TEST_CASE("what a terminal or a web page adds to a line changes nothing", "[io]")
{
    const auto replaced = [](const std::string& text, char old, const std::string& with) {
        std::string result;
        for (const char letter : text)
            result += letter == old ? with : std::string(1, letter);
        return result;
    };
    for (const std::string& line :
         {MiopenLine, VerboseLine,
          std::string("benchdnn --conv --dt=f16 --dir=BWD_D mb1ic2ih5oc3kh3"),
          std::string(
              "x = torch.randn(1, 2, 5); m = Conv1d(2, 3, kernel_size=(3,), bias=False)")}) {
        const std::string problem = understood(line);
        for (const std::string& pasted :
             {"\ufeff  " + line + " \r\n", "me@box:~/build$ LOG=1 ./bin/" + line,
              replaced(line, ' ', " \u00a0\t"), replaced(line, ' ', " \\\r\n>   "),
              fmt::format("Loading...\r\n```\r\n{0}\r\n{0}\r\n```\r\n-- done, in 3 s", line)}) {
            CAPTURE(pasted);
            CHECK(understood(pasted) == problem);
        }
    }
    CHECK(understood(replaced(MiopenLine, '-', "\n  -")) == understood(MiopenLine));
    CHECK(understood("$ mb1 ic3 ih8 oc4 kh3") == understood("mb1ic3ih8oc4\nkh3"));
    for (const char* const other : {"case.json", "out/mb1ic3ih8oc4kh3.json", "conv.onnx",
                                    "1 2\n3 4", "self.conv = nn.Conv2d(planes, 3, 1)", ""})
        CHECK_FALSE(looksPasted(other));
}

TEST_CASE("what would change a pasted problem's numbers is refused by name", "[io]")
{
    const std::vector<std::pair<std::string, std::string>> lines{
        {"--attr-post-ops=sum+relu ic3ih8oc4kh3", "--attr-post-ops=sum+relu: it changes"},
        {"--attr-post-ops=relu:0.1 ic3ih8oc4kh3", "relu:0.1"},
        {"--attr-scales=wei:per_oc --dt=u8:s8:u8 ic3ih8oc4kh3", "wei:per_oc"},
        {"--attr-scales=src:common:2 ic3ih8oc4kh3", "attr-scales"},
        {"--attr-dropout=0.5 ic3ih8oc4kh3", "--attr-dropout"},
        {"--dt=f8_e5m2 ic3ih8oc4kh3", "f8_e5m2"},
        {"--dt=f32,f16 ic3ih8oc4kh3", "several problems"},
        {"ic3ih8oc4kh3 --dt=f16", "--dt=f16 comes after"},
        {"--conv ic3ih8oc4kh3 sj2", "sj2"},
        {"--deconv --dir=BWD_D mb1ic2ih4oc3kh3", "use mb1ic3ih6oc2kh3"},
        {"ic3ih8oc4kh3 ic3ih9oc4kh3", "2 different problems"},
        {MiopenLine + '\n' + VerboseLine, "2 different problems"},
        {VerboseLine.substr(0, VerboseLine.find(",mb2")), "cut short"},
        {MiopenLine + " -r 1", "pad_val"},
        {MiopenLine + " -U fp8", "in_cast_type"},
        {MiopenLine + " --in_hh 3", "did you mean \"in_h\""},
        {MiopenLine + " -u 0", "stride"},
        {MiopenLine + " -y 30", "larger than the padded input"},
        {"Conv2d(3, 3, kernel_size=(3, 3), padding=(1, 1), padding_mode=reflect)", "reflect"},
        {"QuantizedConv2d(8, 8, kernel_size=(3, 3), scale=1.0, zero_point=0)", "QuantizedConv2d"},
        {"Conv2d(\n  3, 4, kernel_size=(3, 3)\n  (norm): BatchNorm2d(4)\n)", "other modules"},
        {"Conv2d(3, 3, kernel_size=(3, 3)", "never closed"},
        {"(0): Conv2d(3, 4, 3)\n(1): Conv2d(4, 4, 3)", "2 different problems"},
        {"CONV_TRANSPOSE_2D(ne_input=[3,2,3,1],ne_kernel=[2,2,1,3],stride=2,wrap=1)", "wrap=1"},
    };
    for (const auto& entry : lines) {
        CAPTURE(entry.first);
        CHECK_THAT(refusalOf([&] { pastedCase(entry.first); }), mentions(entry.second));
    }
}

TEST_CASE("200 random descriptors come back the same through every text form", "[io]")
{
    std::map<std::string_view, int> written;
    for (Index seed = 0; seed < 200; ++seed) {
        Draw draw(seed);
        const auto oneOf = [&](const std::vector<std::string>& choices) {
            return choices[size_t(draw.between(0, std::ssize(choices) - 1))];
        };
        const Index groups = draw.between(1, 3);
        std::string descriptor = fmt::format("g{}mb{}", groups, draw.between(1, 3));
        for (const char* const key : {"ic", "oc"})
            descriptor += fmt::format("{}{}", key, groups * draw.between(1, 3));
        for (const char axis : oneOf({"w", "h", "hw", "hw", "dhw"})) {
            for (const auto& [key, least, most] :
                 {std::tuple('i', 7, 11), {'k', 1, 3}, {'s', 1, 3}, {'p', 0, 2}, {'d', 0, 2}})
                descriptor += fmt::format("{}{}{}", key, axis, draw.between(least, most));
        }
        Flags flags{{"op", oneOf({"conv", "conv", "conv_transpose", "conv_backward_data",
                                  "conv_backward_weights"})},
                    {"dtype", oneOf({"f32", "f16", "bf16"})},
                    {"layout", oneOf({"NCHW", "NHWC"})}};
        if (flags["op"] == "conv" && seed % 4 == 0)
            flags["activation"] = oneOf({"relu", "relu6"});
        if (flags["op"] == "conv" && seed % 3 == 0)
            flags["output_shape"] = std::to_string(draw.between(2, 6));
        const Case data = caseOf(descriptor, flags, Fill::Ones, seed % 2 == 0);
        for (const auto& [tool, text] : textForms(data)) {
            if (text.starts_with("# "))
                continue;
            CAPTURE(descriptor, text);
            ++written[tool];
            const Case read = pastedCase(text);
            Problem wanted = withTidyPads(data.problem);
            if (tool == "MIOpenDriver")
                wanted.rank = std::max<size_t>(wanted.rank, 2);
            REQUIRE((withTidyPads(read.problem) == wanted));
            if (wanted.rank > 1 && data.problem.rank > 1)
                REQUIRE(layoutFields(read) == layoutFields(data));
        }
    }
    CHECK(written["benchdnn"] == 200);
    CHECK(written["PyTorch"] == 200);
    CHECK(written["MIOpenDriver"] > 140);
}

TEST_CASE("a form that cannot express a problem says why", "[io]")
{
    const auto forms = [](const Flags& flags) {
        return textForms(caseOf("mb1ic2ih6oc2kh3", flags));
    };
    CHECK(forms({{"mode", "convolution"}})[0].value == "# benchdnn has no flipped kernel.");
    CHECK_THAT(forms({{"pads", "0,0,1,1"}})[1].value, mentions("pads that differ"));
    CHECK_THAT(forms({{"dtype", "int8"}})[2].value, mentions("integers"));
    const Flags quantised{{"dtype", "uint8"},        {"weights_dtype", "int8"},
                          {"input_scale", "0.1"},    {"weights_scale", "2"},
                          {"output_scale", "300"},   {"input_zero_point", "7"},
                          {"output_zero_point", "9"}};
    CHECK((pastedCase(forms(quantised)[0].value).problem
           == caseOf("mb1ic2ih6oc2kh3", quantised).problem));
}

} // namespace convscope
