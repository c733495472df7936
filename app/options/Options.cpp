#include "options/Options.h"

#include "problem/Fill.h"
#include "tensor/InputError.h"

#include <CLI/CLI.hpp>

namespace convscope {
namespace {

template <class Value, class Take>
CLI::Option* addOption(CLI::App& app, const std::string& name, const std::string& type,
                       std::string_view help, Take take)
{
    return app.add_option_function<Value>(name, take, std::string(help))->type_name(type);
}

void chooseDevice(PathRequest& path, const std::string& text)
{
    Index number = 0;
    path.interpret = text == "interpreter";
    if (!path.interpret && !CLI::detail::lexical_cast(text, number))
        refuse(R"(--device is "{}", but must be a number from `convscope paths`, or "interpreter")",
               text);
    if (!path.interpret)
        path.device = number;
}

void addDefineOption(CLI::App& app, PathRequest& path)
{
    const auto take = [&path](const std::vector<std::string>& defines) {
        for (const std::string& define : defines) {
            const size_t equals = define.find('=');
            path.defines[define.substr(0, equals)] =
                equals == define.npos ? "1" : define.substr(equals + 1);
        }
    };
    addOption<std::vector<std::string>>(app, "-D", "NAME=VALUE",
                                        "a shader's define or a path's variant", take)
        ->allow_extra_args(false);
}

void addCaseOptions(CLI::App& app, Options& options)
{
    using Text = const std::string&;
    CaseRequest& request = options.request;
    app.add_option("CASE", request.source,
                   "a case file, an .onnx model, a folder, a .convtrace, example:cat, or a "
                   "descriptor such as mb1ic3ih32oc8kh3ph1; not needed with --input and --weights");
    app.add_option("--node", request.node, "which layer of a model or of a folder of captures")
        ->type_name("NAME");
    app.add_option("--seed", request.generator.seed, "for generated tensors; the default is 1")
        ->type_name("N")
        ->check(CLI::Range(Index{0}, Index{1} << 53).description(""));
    addOption<std::string>(
        app, "--fill", "NAME", "random, integers, ones, index or impulse",
        [&](Text name) { request.generator.fill = rowNamed(FillNames, "fill", name).value; });
    app.add_flag_callback(
        "--no-bias", [&] { request.generateBias = false; }, "generate no bias for a descriptor");

    for (const CaseField& field : caseFields()) {
        const std::string key(field.name);
        std::string flag = "--" + key;
        std::ranges::replace(flag, '_', '-');
        const char* const type = field.kind == FieldKind::Tensor    ? "FILE"
                                 : field.kind == FieldKind::Numbers ? "N"
                                                                    : "NAME";
        addOption<std::string>(app, flag, type, field.help, [&request, key](Text text) {
            request.flags[key] = text;
        })->group("Fields of the case file");
    }
}

/// After addCaseOptions.
void addPathOptions(CLI::App& app, Options& options)
{
    using Text = const std::string&;
    CLI::Option* const path =
        app.add_option("--path", options.path.name,
                       "a built-in path, from `convscope paths`; for check, also all")
            ->type_name("NAME");
    CLI::Option* const shader =
        app.add_option("--shader", options.path.shader, "the launch file of your own shader")
            ->type_name("LAUNCH.json")
            ->excludes(path);
    CLI::Option* const program =
        addOption<std::string>(app, "--exec", "'COMMAND'",
                               "your own program, as in 'python3 conv.py {case} {output}'",
                               [&](Text command) {
                                   if (command.empty())
                                       refuse("--exec is empty, but must be a command");
                                   options.path.command = command;
                               })
            ->excludes(path, shader);
    addDefineOption(app, options.path);
    addOption<std::string>(app, "--device", "N",
                           "a Vulkan device, or \"interpreter\"; the default is the best present",
                           [&](Text text) { chooseDevice(options.path, text); });
    addOption<int>(app, "--subgroup-size", "N", "4 to 64; the default is the device's, or 32",
                   [&](int size) { options.path.subgroupSize = size; });
    app.add_option("--time-limit", options.path.timeLimit,
                   "for one run on a device or of a program; the default is 60")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.001, 1e6).description(""));
    program->excludes("--actual");
}

void addCheckOptions(CLI::App& app, CheckSettings& checks)
{
    const char* const group = "Checks";
    addOption<std::string>(
        app, "--groups", "all", "check every workgroup or tile, and not a sample",
        [&](const std::string& text) {
            constexpr auto Extents = std::to_array<Named<bool>>({{"sample", false}, {"all", true}});
            checks.allUnits = rowNamed(Extents, "--groups", text).value;
        })
        ->group(group);
    app.add_option("--repeat", checks.repeat, "run N times, and report outputs that vary")
        ->type_name("N")
        ->group(group);
    app.add_option("--banks", checks.banks.banks, "of the LDS model; the default is 32")
        ->type_name("N")
        ->group(group);
    app.add_option("--wave-size", checks.banks.waveSize, "of the LDS model; the default is 32")
        ->type_name("N")
        ->group(group);
}

void addPositionOptions(CLI::App& app, Options& options)
{
    app.add_option("--at", options.target.output, "the output to select")
        ->type_name("n,k,y,x")
        ->delimiter(',')
        ->allow_extra_args(false);
    addOption<Index>(app, "--step", "N", "a step of the unit that writes that output",
                     [&](Index step) { options.target.step = step; });
    addOption<int>(app, "--lane", "N", "the lane or thread whose variables are shown",
                   [&](int lane) { options.target.lane = lane; });
}

void addReportOptions(CLI::App& app, Options& options)
{
    app.add_option("-o,--output", options.reportFile,
                   ".md, .html, .png, .json, .csv or .py; by default Markdown is printed")
        ->type_name("FILE");
    app.add_option(
           "--format", options.format,
           "markdown, html, png, perfetto, csv, numpy or pytorch; the default goes by the name")
        ->type_name("NAME");
    addOption<std::string>(app, "--note", "TEXT", "add to the notes",
                           [&](const std::string& text) { options.note = text; });
    addPositionOptions(app, options);
}

bool namesItsTensors(const CaseRequest& request)
{
    return request.flags.contains("input") && request.flags.contains("weights");
}

bool parse(CLI::App& app, const std::vector<std::string>& arguments, std::ostream& out)
{
    app.set_version_flag("--version", "convscope " CONVSCOPE_VERSION);
    // CLI11 reads a flag's name as it is declared, and users copy them from case files.
    std::vector<std::string> reversed(arguments.rbegin(), arguments.rend());
    for (std::string& argument : reversed) {
        if (argument.starts_with("--"))
            std::replace(argument.begin(), std::ranges::find(argument, '='), '_', '-');
    }
    try {
        app.parse(reversed);
    } catch (const CLI::Success& success) {
        app.exit(success, out, out);
        return false;
    } catch (const CLI::ParseError& error) {
        refuse("{} (see --help)", error.what());
    }
    return true;
}

} // namespace

std::optional<Options> parseCommandLine(const std::vector<std::string>& arguments,
                                        std::ostream& out)
{
    Options options;
    CLI::App app("Runs a convolution, judges its output, and shows the steps behind it.",
                 "convscope");
    app.require_subcommand(1);
    CLI::App& check = *app.add_subcommand("check", "Run a case and compare it with the reference");
    CLI::App& step =
        *app.add_subcommand("step", "Print one output's terms, and the steps behind them");
    CLI::App& sweep =
        *app.add_subcommand("sweep", "Run a grid of problems, and map where they fail");
    CLI::App& shrink =
        *app.add_subcommand("shrink", "Find the smallest problem that fails in the same way");
    CLI::App& report = *app.add_subcommand(
        "report", "Write a summary, a page, the steps or a script, to send to someone");
    CLI::App& diff = *app.add_subcommand(
        "diff", "Compare two traces of one problem, down to the first step that differs");
    diff.add_option("A", options.request.source, "a trace")->required();
    diff.add_option("B", options.otherTrace, "another")->required();
    CLI::App& show = *app.add_subcommand(
        "show", "Print a case as it was understood, and as other tools write it");
    CLI::App& layers = *app.add_subcommand(
        "layers", "List the convolutions of a model or of a folder of captures");
    CLI::App& init = *app.add_subcommand("init", "Write a first launch file for a shader");
    app.add_subcommand("lessons",
                       "List the lessons, or print one with the answers that its runs give")
        ->add_option("LESSON", options.lesson, "a name, or a .lesson file");
    CLI::App& paths =
        *app.add_subcommand("paths", "List the built-in paths and the Vulkan devices");
    for (CLI::App* command : {&check, &step, &sweep, &shrink, &diff, &show, &layers, &init, &paths})
        command->add_flag("--json", options.json, "print one JSON object");
    for (CLI::App* command : {&check, &step, &sweep, &shrink, &report}) {
        // These take a millisecond to declare, which only the command that is asked for need spend.
        if (std::ranges::count(arguments, command->get_name()) == 0)
            continue;
        addCaseOptions(*command, options);
        addPathOptions(*command, options);
        addCheckOptions(*command, options.path.checks);
    }
    for (CLI::App* command : {&check, &step, &shrink, &report})
        command->add_option("--trace", options.trace, "save a trace")->type_name("FILE.convtrace");
    for (CLI::App* command : {&check, &shrink})
        addOption<std::string>(*command, "--note", "TEXT", "add to the trace's notes",
                               [&](const std::string& text) { options.note = text; })
            ->needs("--trace");
    check.add_flag("--again", options.again,
                   "run a trace's path on this machine, and compare the two");
    for (CLI::App* command : {&check, &shrink})
        command
            ->add_option("--save-case", options.saveCase,
                         "write the case file and its operands to a new folder")
            ->type_name("FOLDER");
    sweep
        .add_option(
            "--vary", options.varied,
            "a descriptor's key or a define, as ic=1..64, ih=7,8,9, oc=8..64:8 or TILE=8,16")
        ->type_name("KEY=VALUES")
        ->allow_extra_args(false)
        ->required();
    check.add_option("--save-output", options.saveOutput, "save the output, in the case's layout")
        ->type_name("FILE.npy");
    check
        .add_option("--save-variation", options.saveVariation,
                    "with --repeat, save how many runs differ at each output")
        ->type_name("FILE.npy");
    addCaseOptions(show, options);
    check.add_option("--only", options.filter, "check the layers that have these words")
        ->type_name("TEXT");
    layers.add_option("MODEL", options.request.source, "an .onnx model, or a folder of captures")
        ->required();
    addOption<std::vector<std::string>>(
        layers, "TEXT", "", "words that a layer's names, type, shapes or descriptor must have",
        [&](const std::vector<std::string>& words) {
            options.filter = CLI::detail::join(words, " ");
        });
    addOption<std::string>(
        layers, "--input-shape", "N,C,H,W", "of the model's input",
        [&](const std::string& text) { options.request.flags["input_shape"] = text; });
    addOption<std::string>(layers, "--input", "FILE", "the model's input",
                           [&](const std::string& file) { options.request.flags["input"] = file; });
    init.add_option("SHADER", options.path.shader, "GLSL, HLSL or SPIR-V")->required();
    addDefineOption(init, options.path);
    init.add_option("--entry", options.entry, "the entry point")->type_name("NAME");
    init.add_option("-o,--output", options.launchFile, "the default is beside the shader")
        ->type_name("FILE.json");
    addReportOptions(report, options);
    addPositionOptions(step, options);
    step.add_flag("--device-lds", options.deviceLds,
                  "compare the device's own LDS, at the last barrier before the step");
    step.add_flag("--all-terms", options.allTerms, "print every term, however many there are");

    std::vector<Named<CLI::App*>> commands;
    for (CLI::App* command : app.get_subcommands([](CLI::App*) { return true; }))
        commands.push_back({command->get_name(), command});
    if (!arguments.empty() && !arguments[0].starts_with('-'))
        rowNamed(commands, "command", arguments[0]);
    if (!parse(app, arguments.empty() ? std::vector<std::string>{"--help"} : arguments, out))
        return std::nullopt;
    const CLI::App& command = *app.get_subcommands().front();
    options.command = command.get_name();
    if (command.get_option_no_throw("CASE") && options.request.source.empty()
        && !namesItsTensors(options.request))
        refuse("CASE is required, unless --input and --weights are given (see --help)");
    return options;
}

std::optional<Options> parseWindowCommandLine(const std::vector<std::string>& arguments,
                                              std::ostream& out)
{
    Options options;

    CLI::App app("Steps through a convolution in a window.", "convscope-gui");
    addCaseOptions(app, options);
    addPathOptions(app, options);
    addCheckOptions(app, options.path.checks);
    addPositionOptions(app, options);
    app.add_option("--lesson", options.lesson, "start a lesson")->type_name("NAME_OR_FILE");
    app.add_option("--screenshot", options.screenshot,
                   "print the verdict, save a picture of the window, and quit")
        ->type_name("FILE.png");
    CLI::Option* const animation = app.add_option("--animation", options.animation,
                                                  "save an animation of the data flow, and quit")
                                       ->type_name("FILE.gif")
                                       ->excludes("--screenshot");
    app.add_option("--extent", options.extent, "of the animation; by default the phase")
        ->check(CLI::IsMember({"phase", "unit", "run"}))
        ->needs(animation);
    app.add_option("--speed", options.speed,
                   "of the animation, in steps or units a second; by default 2")
        ->check(CLI::IsMember({"0.5", "1", "2", "4", "10", "25", "100", "400"}))
        ->needs(animation);
    app.add_option("--theme", options.theme, "instead of the system's")
        ->check(CLI::IsMember({"light", "dark"}));
    app.add_option("--arrange", options.layout, "how the panels are arranged")
        ->check(CLI::IsMember({"debugging", "learning", "comparing"}));
    app.add_option("--show", options.panels, "bring a panel to the front")
        ->type_name("PANEL")
        ->allow_extra_args(false);
    app.add_option("--size", options.windowSize, "of the window or the animation")
        ->type_name("WIDTHxHEIGHT")
        ->delimiter('x')
        ->expected(2)
        ->allow_extra_args(false)
        ->check(CLI::Range(200, 8000));
    if (!parse(app, arguments, out))
        return std::nullopt;
    if (options.request.source.empty() && !namesItsTensors(options.request))
        options.request.source = "example:cat";
    return options;
}

std::string printable(std::string_view text)
{
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        // In UTF-8 the C1 controls are 0xc2 followed by 0x80 to 0x9f.
        const bool wide =
            byte == 0xc2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) < 0xa0;
        if (wide || byte == 0x7f || (byte < ' ' && byte != '\n'))
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[wide ? ++i : i]));
        else
            result += text[i];
    }
    return result;
}

} // namespace convscope
