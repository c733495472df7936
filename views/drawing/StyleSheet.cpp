#include "views/drawing/StyleSheet.h"

#include "views/drawing/Theme.h"

namespace convscope::theme {
namespace {

constexpr auto StyleRules = R"(
QFrame#panel { background: @panel; border-radius: 7px; }
QLabel[role="title"] { font-weight: bold; }
QLabel[role="muted"], QLabel[role="small"] { color: @muted; }
QLabel[role="small"] { font-size: 11px; }
QLabel[role="well"] { background: @well; border-radius: 5px; padding: 5px 9px; }
QLabel[role="headline"] { font-size: 16px; font-weight: bold; }

QFrame#banner, QFrame#message { background: @panel; border-radius: 7px; }
QFrame#banner[state="good"] { background: @goodGround; }
QFrame#banner[state="bad"] { background: @badGround; }
QFrame#banner[state="good"] QLabel[role="headline"] { color: @goodText; }
QFrame#banner[state="bad"] QLabel[role="headline"] { color: @wrong; }
QFrame#banner[state="rounding"] { background: @amberGround; }
QFrame#banner[state="rounding"] QLabel[role="headline"] { color: @amberText; }
QFrame#banner[state="bad"] QPushButton { background: @badButton; }
QFrame#banner[state="stale"] QLabel[role="headline"] { color: @muted; }
QFrame#message { background: @notice; }
QLabel[role="notice"] { color: @amberText; }

QPushButton, QToolButton, QComboBox {
    background: @control; border: 1px solid transparent; border-radius: 5px; padding: 5px 11px; }
QPushButton:hover, QToolButton:hover, QComboBox:hover { border-color: @hatch; }
QPushButton:focus, QToolButton:focus, QComboBox:focus, QLineEdit:focus { border-color: @blue; }
QPushButton:disabled, QToolButton:disabled, QComboBox:disabled { color: @hatch; }
QPushButton#export:enabled, QPushButton[role="main"]:enabled { background: #2f6fde; color: white; }
QPushButton[role="tab"] { background: none; color: @muted; padding: 2px 6px; font-size: 12px; }
QPushButton[role="tab"]:checked { background: @control; color: @text; }
QPushButton[role="link"] { background: none; color: @link; padding: 2px 0; font-size: 12px; }
QPushButton[role="tab"]:disabled, QPushButton[role="link"]:disabled { color: @hatch; }
QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked { background: @field; border: 1px solid @muted; width: 12px; height: 12px; }
QRadioButton::indicator:unchecked { border-radius: 7px; }
QFileDialog QToolButton { padding: 3px; }
QToolButton::menu-indicator { image: none; }
QComboBox::drop-down { border: none; width: 0; }
QLineEdit { background: @field; border: 1px solid transparent; border-radius: 5px; padding: 5px 9px; }
QPlainTextEdit, QTextBrowser, QTableView, QTreeView, QListWidget, QAbstractScrollArea#channels { background: @panel; border: none; }
QPlainTextEdit[role="well"] { background: @well; border-radius: 5px; }
QDialog QPlainTextEdit[role="well"] { background: @field; border: 1px solid @control; }
QTreeView::item { padding: 3px; }
QTreeView::item:selected { background: @chosen; color: @text; }
QTableView, QListWidget { selection-background-color: @chosen; selection-color: @text; }
QComboBox#file, QLineEdit#laneFilter { padding: 1px 7px; font-size: 12px; }
QTableCornerButton::section, QHeaderView { background: @panel; border: none; }
QHeaderView::section { background: @panel; color: @muted; border: none; padding: 1px 3px; }
QSplitter::handle { background: none; }
QMainWindow::separator { background: transparent; width: 6px; height: 6px; }
QMainWindow::separator:hover { background: @chosen; }
QDockWidget > QFrame#panel { background: none; }
QTabBar { font-size: 12px; }
QTabBar::tab { background: none; color: @muted; padding: 3px 7px; margin-left: 3px;
    border: 1px solid transparent; border-bottom-left-radius: 5px; border-bottom-right-radius: 5px; }
QTabBar::tab:selected { background: @panel; color: @text; }
QTabBar::tab:hover { color: @text; }
QTabBar::tab:selected:focus { border-color: @blue; }
QMenuBar { background: transparent; border: none; }
QMenuBar::item { padding: 4px 9px; border-radius: 4px; }
QMenuBar::item:selected { background: @control; }
QMenu { background: @panel; border: 1px solid @hatch; padding: 4px; }
QMenu::item { padding: 4px 18px 4px 10px; border-radius: 4px; }
QMenu::item:selected { background: @chosen; color: @text; }
QMenu::item:disabled { color: @hatch; }
QMenu::separator { height: 1px; background: @control; margin: 4px 6px; }
QProgressBar { background: transparent; border: none; }
QProgressBar::chunk { background: @blue; }
QScrollBar { background: @panel; border: none; }
QScrollBar:vertical { width: 8px; }
QScrollBar:horizontal { height: 8px; }
QScrollBar::handle { background: @chosen; border-radius: 4px; min-width: 24px; min-height: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; border: none; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QToolTip { background: @field; color: @text; border: 1px solid @hatch; padding: 4px; }
)";

} // namespace

QString styleSheet()
{
    const std::initializer_list<std::pair<const char*, QRgb>> named{
        {"@panel", colors().panel},
        {"@well", colors().well},
        {"@control", colors().control},
        {"@text", colors().text},
        {"@muted", colors().muted},
        {"@wrong", colors().wrong},
        {"@blue", colors().blue},
        {"@hatch", colors().hatch},
        {"@goodGround", pick(0xff17302a, 0xffd5efdf)},
        {"@goodText", pick(0xff5fd39b, 0xff11683e)},
        {"@badGround", pick(0xff3a1e21, 0xfffbe0dd)},
        {"@badButton", pick(0xff722c2c, 0xfff2b9b3)},
        {"@amberGround", pick(0xff3a3018, 0xfffbeec8)},
        {"@amberText", pick(0xfff0c05a, 0xff855600)},
        {"@notice", pick(0xff453413, 0xfffbe7b0)},
        {"@link", pick(0xff8fb8ff, 0xff1d56bd)},
        {"@field", pick(0xff0f1115, 0xfff8f9fb)},
        {"@chosen", pick(0xff3a4354, 0xffc9d8f2)},
    };
    QString sheet = StyleRules;
    for (const auto& [name, color] : named)
        sheet.replace(name, QColor(color).name());
    return sheet;
}

} // namespace convscope::theme
