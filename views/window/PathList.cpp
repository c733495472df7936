#include "views/window/PathList.h"

#include "io/Files.h"
#include "views/drawing/Theme.h"

#include <QTextDocument>

namespace convscope {

void PathList::remember(const PathRequest& path)
{
    if (path.shader.empty() && path.command.empty())
        return;
    const auto known = std::ranges::find(m_own, kernelOf(path), kernelOf);
    (known == m_own.end() ? m_own.emplace_back() : *known) = path;
}

void PathList::showPaths(bool hasDump, const PathRequest* chosen, std::string_view otherName)
{
    clear();
    m_items.clear();
    const auto add = [this](const PathRequest& path, std::string_view text, std::string_view help) {
        m_items.push_back(path);
        addItem(qt(text));
        setItemData(count() - 1, Qt::convertFromPlainText(qt(help)), Qt::ToolTipRole);
    };
    for (const Path& path : builtInPaths())
        add({std::string(path.name)}, path.name, path.summary);
    if (hasDump)
        add({std::string(DumpPath)}, DumpPath, "the case's own output");
    for (const PathRequest& path : m_own)
        add(path, fileNameOf(path.shader) + path.command, path.shader + path.command);
    if (!chosen)
        return setCurrentIndex(-1);
    const auto index = std::ranges::find(m_items, kernelOf(*chosen), kernelOf) - m_items.begin();
    if (index == std::ssize(m_items))
        add(*chosen, otherName, "as it was opened");
    setCurrentIndex(int(index));
}

const PathRequest* PathList::pathAt(int item) const
{
    return item < std::ssize(m_items) ? &m_items[size_t(item)] : nullptr;
}

} // namespace convscope
