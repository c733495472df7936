#include "views/sharing/ExportDialog.h"

#include "io/Descriptor.h"
#include "views/drawing/Theme.h"
#include "views/sharing/FileNames.h"
#include "views/sharing/Notes.h"
#include "views/window/TaskBar.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace convscope {
namespace {

QString fileSizeText(size_t bytes)
{
    return QLocale().formattedDataSize(qint64(bytes), 1, QLocale::DataSizeSIFormat);
}

QLabel* paragraphLabel(const char* name, const char* style)
{
    QLabel* const label = plainLabel(style);
    label->setObjectName(name);
    label->setWordWrap(true);
    return label;
}

QCheckBox* exportOption(const char* name, const QString& text, const std::string& whyNot)
{
    auto* const box = new QCheckBox(whyNot.empty() ? text : text + " (" + qt(whyNot) + ')');
    box->setObjectName(name);
    box->setEnabled(whyNot.empty());
    // The style draws an empty box in the colour of the dialog.
    box->setStyleSheet(
        QString("::indicator:unchecked { width: 12px; height: 12px; border: 1px solid %1; }")
            .arg(QColor(theme::colors().hatch).name()));
    return box;
}

} // namespace

ExportDialog::ExportDialog(Controller& controller, Notes& notes, QWidget* parent)
    : QDialog(parent)
    , m_controller(controller)
    , m_notes(notes)
    , m_path(controller.path())
    , m_exports{{{}, {controller.frame()->run, controller.frame()->selection, notes.notebook()}}}
    , m_traceFile(notes.traceFile())
    , m_task(controller.jobs(), Jobs::Errands)
    , m_formats(new QListWidget)
    , m_status(elidedLabel("muted"))
    , m_save(dialogButton("saveExport", tr("Save…")))
{
    const Run& run = *controller.frame()->run;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export"));
    resize(940, 640);
    m_formats->setObjectName("formats");
    m_formats->setAccessibleName(tr("Format"));
    m_formats->setFixedWidth(190);
    m_formats->setSpacing(2);
    m_formats->addItem(tr("Trace"));
    for (const ReportFormat& each : reportFormats())
        m_formats->addItem(qt(each.title));
    m_formats->setCurrentRow(0);
    m_status->setObjectName("exportStatus");
    m_save->setProperty("role", "main");
    m_save->setDefault(true);
    QPushButton* const close = dialogButton("close", tr("Close"));

    auto* const column = new QVBoxLayout(this);
    column->addWidget(dialogTitle(qt(run.path + " on " + descriptorOf(run.data.problem))));
    column->addLayout(makeOptions());
    auto* const middle = new QHBoxLayout;
    middle->setSpacing(12);
    middle->addWidget(m_formats);
    middle->addLayout(makeContents(), 1);
    column->addLayout(middle, 1);
    column->addWidget(new TaskBar(m_task));
    auto* const buttons = new QHBoxLayout;
    buttons->addWidget(m_status, 1);
    buttons->addWidget(m_save);
    buttons->addWidget(close);
    column->addLayout(buttons);
    const std::array<QWidget*, 8> order{m_shrink, m_generate, m_withNotes, m_formats,
                                        m_parts,  m_preview,  m_save,      close};
    for (size_t i = 1; i < order.size(); ++i)
        setTabOrder(order[i - 1], order[i]);
    m_formats->setFocus();

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_formats, &QListWidget::currentRowChanged, this, &ExportDialog::prepare);
    connect(m_save, &QPushButton::clicked, this, [this] {
        askForNewFile(this, tr("Export"), m_parcel.value().name,
                      [this](const std::string& file) { save(file); });
    });
    connect(&m_task, &Task::failed, this, [this](const QString& message) {
        if (!m_parcel)
            m_total->setText(tr("There is nothing to save"));
        setNotice(qt(capitalised(message.toStdString())));
    });
    prepare();
}

QLayout* ExportDialog::makeOptions()
{
    const Export& whole = m_exports.at({});
    m_shrink = exportOption(
        "shrinkFirst", tr("&Shrink it first, to the smallest problem that fails in the same way"),
        whyNotShrunk(*whole.run));
    m_generate =
        exportOption("generateData", tr("Swap in &generated data, if the failure survives that"),
                     whyNotGenerated(*whole.run));
    m_withNotes =
        exportOption("withNotes", tr("Include the &notes and bookmarks, as they were typed"),
                     whole.notebook.isEmpty() ? "there are none" : "");
    m_withNotes->setChecked(m_withNotes->isEnabled());
    m_notice = paragraphLabel("exportNotice", "notice");
    auto* const column = new QVBoxLayout;
    column->setSpacing(3);
    for (QCheckBox* box : {m_shrink, m_generate, m_withNotes}) {
        column->addWidget(box);
        connect(box, &QCheckBox::clicked, this, [this] {
            m_traceFile.clear();
            m_refusal.clear();
            prepare();
        });
    }
    column->addWidget(m_notice);
    return column;
}

QLayout* ExportDialog::makeContents()
{
    m_total = plainLabel("title");
    m_total->setObjectName("exportTotal");
    m_holds = paragraphLabel("exportHolds", "text");
    m_parts = new QTreeWidget;
    m_parts->setObjectName("exportParts");
    m_parts->setAccessibleName(tr("What will leave this machine"));
    m_parts->setColumnCount(3);
    m_parts->setHeaderHidden(true);
    m_parts->setRootIsDecorated(false);
    m_parts->setFrameShape(QFrame::NoFrame);
    m_parts->header()->setStretchLastSection(false);
    m_parts->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_parts->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_preview = textWell("exportPreview");
    m_preview->setAccessibleName(tr("The start of its text"));
    m_preview->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    m_picture = new QLabel;
    m_picture->setAlignment(Qt::AlignTop | Qt::AlignHCenter);
    m_picture->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* const column = new QVBoxLayout;
    column->addWidget(m_total);
    column->addWidget(m_holds);
    for (QWidget* part : std::initializer_list<QWidget*>{m_parts, m_preview, m_picture})
        column->addWidget(part, part == m_parts ? 4 : 1);
    column->addWidget(plainLabel("small", tr("Paths are reduced to file names, and no user name, "
                                             "host name or environment variable is included.")));
    return column;
}

const ReportFormat* ExportDialog::format() const
{
    const int row = m_formats->currentRow();
    return row > 0 ? &reportFormats()[size_t(row - 1)] : nullptr;
}

void ExportDialog::setNotice(const QString& text)
{
    m_notice->setText(text.trimmed());
    m_notice->setHidden(text.isEmpty());
}

void ExportDialog::prepare()
{
    m_parcel.reset();
    m_save->setEnabled(false);
    m_total->setText(tr("Getting it ready…"));
    for (QLabel* label : {m_holds, m_picture, m_status})
        label->clear();
    m_parts->hide();
    m_picture->hide();
    m_preview->clear();
    m_preview->show();
    const Options options{m_generate->isChecked(), m_shrink->isChecked()};
    if (!m_exports.contains(options))
        return reduce(m_exports.contains({options.generated, false}) ? options
                                                                     : Options{true, false});

    Export what = m_exports.at(options);
    setNotice(m_refusal + qt(what.changes));
    if (!m_withNotes->isChecked())
        what.notebook = {};
    m_task.start([this, what, chosen = format(),
                  name = m_traceFile.empty() ? usualTraceName(*what.run)
                                             : m_traceFile](const Task::Link& link) -> Finish {
        return [this, parcel = parcelOf(what, chosen, name, link.progress)] { showParcel(parcel); };
    });
}

/// Takes one step towards `options`. If that fails, its box is cleared, and the notice says why.
void ExportDialog::reduce(Options options)
{
    setNotice({});
    m_task.start([this, options, from = m_exports.at({options.shrunk && options.generated, false}),
                  path = m_path,
                  &devices = m_controller.devices()](const Task::Link& link) mutable -> Finish {
        path.progress = link.progress;
        try {
            return [this, options,
                    less = options.shrunk ? shrunkExport(from, path, devices)
                                          : withGeneratedData(from, path, devices)] {
                m_exports[options] = less;
                prepare();
            };
        } catch (const InputError& error) {
            return [this, options, why = qt(error.what())] {
                (options.shrunk ? m_shrink : m_generate)->setChecked(false);
                m_refusal = (options.shrunk ? tr("It is not shrunk: %1. ")
                                            : tr("Your own tensors stay: %1. "))
                                .arg(why);
                prepare();
            };
        }
    });
}

void ExportDialog::showParcel(const Parcel& parcel)
{
    m_parcel = parcel;
    m_save->setEnabled(true);
    m_total->setText(
        tr("%1 will leave this machine, in one file").arg(fileSizeText(parcel.bytes.size)));
    m_holds->setText(qt(parcel.holds));
    m_parts->clear();
    for (const auto& [name, meaning, bytes] : parcel.parts) {
        auto* const item =
            new QTreeWidgetItem(m_parts, {qt(meaning), qt(name), fileSizeText(bytes)});
        item->setForeground(1, QColor(theme::colors().muted));
        item->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
    }
    m_parts->setHidden(parcel.parts.empty());
    m_parts->setMaximumHeight(std::max(m_parts->sizeHintForRow(0), 0) * int(parcel.parts.size())
                              + 4);
    m_preview->setPlainText(parcel.preview);
    if (parcel.picture.isNull())
        return;
    m_picture->setPixmap(QPixmap::fromImage(parcel.picture.scaled(
        m_preview->size() - QSize(0, 40), Qt::KeepAspectRatio, Qt::SmoothTransformation)));
    m_preview->hide();
    m_picture->show();
}

void ExportDialog::save(const std::string& file)
{
    const Export& whole = m_exports.at({});
    const bool isTrace = format() == nullptr;
    m_task.start([this, file, isTrace, whole, bytes = m_parcel.value().bytes,
                  isWhole = !m_shrink->isChecked() && !m_generate->isChecked()
                            && whole.notebook.isEmpty()
                                   != m_withNotes->isChecked()](const Task::Link& link) -> Finish {
        // Only the whole of a trace may take the place of the one that is open.
        if (isTrace)
            requireTraceTarget(file, *whole.run);
        if (!isTrace || !isWhole)
            requireNotAnInput(file, *whole.run);
        link.progress("Writing", 0.5);
        writeFile(file, {bytes.text()});
        return [=, this] {
            m_status->setText(tr("Saved %1").arg(qt(file)));
            if (isTrace)
                m_traceFile = file;
            if (isTrace && m_withNotes->isChecked())
                m_notes.markSaved(whole.notebook);
        };
    });
}

} // namespace convscope
