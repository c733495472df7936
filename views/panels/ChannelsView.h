#pragma once

#include "views/panels/ChannelGrid.h"

namespace convscope {

class Command;
class OverviewMap;
class SheetMap;

/// The output, channel by channel or one channel enlarged. What the run has not stored yet at this
/// step is dimmed. If a wrong output could be out of sight, a map of all planes shows where it is.
class ChannelsView final : public View {
    Q_OBJECT

public:
    ChannelsView();

private:
    void refresh() override;
    void forgetColors() override;
    void showHighlight() override;
    /// Hears of the flipping key's release, wherever the focus is.
    bool eventFilter(QObject* watched, QEvent* event) override;

    void addCommands();
    ChannelGrid::Content content();
    void enlarge(std::optional<Index> channel);
    void showEnlarged(Index channel, const ChannelGrid::Content& content);
    void showPlace(std::optional<Index> channel);

    Legend* m_legend;
    ChannelGrid* m_grid;
    SheetMap* m_map;
    OverviewMap* m_overview;
    QPushButton* m_allChannels;
    QPushButton* m_sortButton = nullptr;
    Command* m_byError = nullptr;
    Command* m_flip = nullptr;
    /// It follows the selection when that changes channel.
    std::optional<Index> m_enlarged;
    Index m_selectedChannel = 0;
    StoredSoFar m_stored;
};

} // namespace convscope
