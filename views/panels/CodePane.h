#pragma once

#include "steps/Program.h"

#include <QPlainTextEdit>

namespace convscope {

/// Source text with a gutter of line numbers and breakpoints. Each file is laid out once, and only
/// the lines that show are coloured, so a long one costs little. Long lines wrap.
class CodePane final : public QPlainTextEdit {
    Q_OBJECT

public:
    struct Marker {
        int line = 0;
        /// No step was seen there.
        bool hollow = false;

        bool operator==(const Marker&) const = default;
    };

    CodePane();

    /// The files must outlive their time here.
    void setFiles(std::span<const SourceFile> files);
    void showFile(size_t file);
    /// Lines are numbered from 1, and 0 is none.
    void highlightLine(int line);
    /// Those that go with the thing under the pointer.
    void setLitLines(std::vector<int> lines);
    const std::vector<int>& litLines() const { return m_lit; }
    /// After a change of theme.
    void recolor();
    void scrollToLine(int line);
    void setMarkers(std::vector<Marker> markers);
    int cursorLine() const { return textCursor().blockNumber() + 1; }

    QWidget& gutter() { return *m_gutter; }
    /// In the gutter.
    QRect lineRect(int line) const;

Q_SIGNALS:
    void gutterClicked(int line);
    /// 0 when the pointer is on none.
    void linePointed(int line);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QTextDocument* newDocument(const QString& text);
    std::vector<QTextBlock> visibleBlocks() const;
    void fitGutter();
    void paintGutter();
    void paintLineGrounds(const std::vector<QTextBlock>& blocks);

    QWidget* m_gutter;
    QTextDocument* m_empty;
    std::span<const SourceFile> m_files;
    /// Null until a file is first shown.
    std::vector<QTextDocument*> m_documents;
    std::vector<Marker> m_markers;
    int m_line = 0;
    std::vector<int> m_lit;
    /// A block has its colours if this is its user state.
    int m_coloring = 1;
};

} // namespace convscope
