#pragma once

#include <QFrame>

class QLabel;

namespace convscope {

/// One message above the views, until it is dismissed or something else opens.
class MessageBar final : public QFrame {
    Q_OBJECT

public:
    MessageBar();

    void showMessage(const QString& message);

private:
    QLabel* m_text;
};

} // namespace convscope
