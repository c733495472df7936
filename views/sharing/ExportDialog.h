#pragma once

#include "views/sharing/Parcel.h"
#include "views/window/Controller.h"

#include <QDialog>

class QCheckBox;
class QListWidget;
class QPlainTextEdit;
class QTreeWidget;

namespace convscope {

class Notes;

/// Makes a trace or a report of what is open, and shows what is in it before it is saved.
class ExportDialog final : public QDialog {
    Q_OBJECT

public:
    ExportDialog(Controller& controller, Notes& notes, QWidget* parent);

private:
    struct Options {
        bool generated = false;
        bool shrunk = false;

        auto operator<=>(const Options&) const = default;
    };

    QLayout* makeOptions();
    QLayout* makeContents();
    void prepare();
    void reduce(Options options);
    void showParcel(const Parcel& parcel);
    void setNotice(const QString& text);
    void save(const std::string& file);
    const ReportFormat* format() const;

    Controller& m_controller;
    Notes& m_notes;
    PathRequest m_path;
    /// What is open, and the lesser forms of it that have been made.
    std::map<Options, Export> m_exports;
    std::optional<Parcel> m_parcel;
    /// The trace that was saved here, of the export as it now is.
    std::string m_traceFile;
    /// Why the last option that was asked for was not taken.
    QString m_refusal;
    Task m_task;

    QListWidget* m_formats;
    QCheckBox* m_shrink;
    QCheckBox* m_generate;
    QCheckBox* m_withNotes;
    QLabel* m_notice;
    QLabel* m_total;
    QLabel* m_holds;
    QTreeWidget* m_parts;
    QPlainTextEdit* m_preview;
    QLabel* m_picture;
    QLabel* m_status;
    QPushButton* m_save;
};

} // namespace convscope
