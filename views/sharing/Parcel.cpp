#include "views/sharing/Parcel.h"

#include "debugger/reruns/Resizing.h"
#include "io/Descriptor.h"
#include "io/Zip.h"
#include "views/drawing/Theme.h"

namespace convscope {
namespace {

/// Short lines and few, since laying out text holds the UI thread.
QString previewOf(std::string_view text)
{
    constexpr size_t MostBytes = 12'000;
    constexpr int WidestLine = 400;
    QStringList lines = qt(text.substr(0, MostBytes)).split('\n');
    for (QString& line : lines) {
        if (line.size() > WidestLine)
            line = line.left(WidestLine) + "…";
    }
    return lines.join('\n') + (text.size() > MostBytes ? "\n…" : "");
}

Parcel traceParcel(const Export& what, const std::string& name)
{
    const Run& run = *what.run;
    const Bytes bytes = traceBytes(run, what.selection, what.notebook);
    const ZipReader archive(bytes);
    const bool hasSource = archive.contains("launch.json") || run.program;
    return {
        name, bytes, partsOfTrace(bytes),
        fmt::format("A trace holds tensors and shader source. This one has {} and the whole "
                    "output, and {}. It opens in convscope on any machine.",
                    isGenerated(run.data) ? "the seeds of its generated data" : "your own tensors",
                    hasSource ? "all the kernel's source" : "no source"),
        previewOf(archive.read("trace.json").text())};
}

} // namespace

Parcel parcelOf(const Export& what, const ReportFormat* format, const std::string& traceName,
                const Progress& progress)
{
    if (!format) {
        progress("Packing the tensors and the steps", 0.1);
        return traceParcel(what, traceName);
    }
    Parcel parcel{descriptorOf(what.run->data.problem) + std::string(format->extension),
                  Bytes::copyOf(makeReport(
                      {what.run, what.selection, what.notebook, traceName, progress}, *format))};
    parcel.holds = format->holds;
    if (format->extension == ".py" && scriptNeedsTrace(what.run->data))
        parcel.holds += fmt::format(" It loads your tensors from {}, so export the trace too.",
                                    fileNameOf(traceName));
    if (format->extension == ".png")
        parcel.picture =
            QImage::fromData(QByteArrayView(parcel.bytes.data.get(), Index(parcel.bytes.size)));
    else
        parcel.preview = previewOf(parcel.bytes.text());
    return parcel;
}

} // namespace convscope
